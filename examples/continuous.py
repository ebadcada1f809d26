"""Keeps a lake current as PDFs land in a folder or a bucket. docs/streaming.md explains it.

    python examples/continuous.py 'gs://bucket/inbox/**.pdf' gs://lake/pdfs --runner=DataflowRunner ...

Flags that it does not know are Beam's.
"""

import argparse

import apache_beam as beam
from apache_beam.io.fileio import MatchContinuously
from apache_beam.options.pipeline_options import PipelineOptions

from pagebeam.transforms import ExtractPdfs, WriteFrames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("pattern", help="the files to watch, as Beam matches them")
    parser.add_argument("output", help="the folder or URI to write to")
    parser.add_argument("--format", action="append", default=[], help="a format to write; repeat it for more")
    parser.add_argument("--seconds", type=float, default=60, help="between two looks, and two commits")
    parser.add_argument(
        "--runner",
        required=True,
        choices=["DataflowRunner", "FlinkRunner", "PortableRunner"],
        help="not the direct one, which passes nothing on from MatchContinuously until that ends",
    )
    given, beam_flags = parser.parse_known_args()

    with beam.Pipeline(options=PipelineOptions(beam_flags, runner=given.runner, streaming=True)) as pipeline:
        (
            pipeline
            | MatchContinuously(given.pattern, given.seconds, match_updated_files=True, apply_windowing=True)
            | ExtractPdfs(unless_in=given.output, spool=f"{given.output}/_pagebeam/spool")
            | WriteFrames(given.output, formats=given.format)
        )


if __name__ == "__main__":
    main()
