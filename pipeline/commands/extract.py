"""`pagebeam extract`."""

import sys
from collections.abc import Iterator
from contextlib import closing

import click

from pagebeam.formats.registry import STREAMED, encode
from pagebeam.pipeline.flags import extraction_flags, named_source
from pagebeam.pipeline.terminal import print_diagnostics
from pagebeam.pool.pool import shared_pool
from pagebeam.records.document import Status
from pagebeam.records.frames import Footer, Frame
from pagebeam.records.options import Options

EXAMPLES = """\b
Examples:
  pagebeam extract report.pdf | head -1
  curl -s https://example.com/report.pdf | pagebeam extract - --format csv
  pagebeam extract https://example.com/report.pdf --pages 47-52 --format markdown"""


@click.command("extract", epilog=EXAMPLES)
@click.argument("uri")
@click.option("--format", "kind", type=click.Choice(list(STREAMED)), default="ndjson", show_default=True)
@extraction_flags
def command(uri: str, kind: str, quiet: bool, options: Options) -> None:
    """Stream one PDF to standard output. URI may be - for standard input."""
    shared_pool().warm(1)  # It starts while the rest is imported.
    from pagebeam.extraction.stream import stream

    footers: list[Footer] = []

    def watched(frames: Iterator[Frame]) -> Iterator[Frame]:
        for frame in frames:
            if isinstance(frame, Footer):
                footers.append(frame)
            yield frame

    with closing(stream(named_source(uri), options)) as frames:
        for data in encode(watched(frames), kind, options):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
    print_diagnostics(footers[0].errors, quiet)
    sys.exit(0 if footers[0].status is Status.OK else 3)
