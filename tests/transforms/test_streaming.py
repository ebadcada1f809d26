"""Unbounded collections through ExtractPdfs and WriteFrames, on Beam's local streaming engine."""

import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.testing.test_stream import TestStream as Stream
from apache_beam.testing.util import assert_that, equal_to
from apache_beam.transforms.window import FixedWindows, TimestampedValue

from pagebeam.lake.ledger import Ledger
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.transforms import ExtractPdfs, Source, WriteFrames, windows
from pagebeam.transforms.arrivals import DistinctSources
from tests.lake.lakes import FAILED, pdf
from tests.transforms.test_transforms import extracted, frames_of


def streaming():
    return beam.Pipeline("BundleBasedDirectRunner", PipelineOptions([], streaming=True))


def stream_of(*events):
    """An event is a time to move the watermark to, or an element and its time."""
    stream = Stream()
    for event in events:
        if isinstance(event, tuple):
            stream.add_elements([TimestampedValue(*event)])
        else:
            stream.advance_watermark_to(event)
    return stream.advance_watermark_to_infinity()


def by_commit(lake):
    """The documents' names, commit by commit."""
    commits = {}
    for name, entry in sorted(lake.entries().items()):
        commits.setdefault(entry.shared_files[0].rpartition("/")[2][:6], []).append(name)
    return [commits[number] for number in sorted(commits)]


def test_windows_commit_in_order_and_nothing_late_or_repeated_is_lost_or_doubled(lake, samples):
    a, b, c, late = (lake.put(f"{name}.pdf", name, pages=5) for name in ("a", "b", "c", "late"))
    scan = lake.put("scan.pdf", (samples / "scan.pdf").read_bytes())
    events = (c, 25), (b, 12), (a, 3), (scan, 14), (a, 15), 5000, (late, 4), (b, 5001)
    with streaming() as pipeline:
        documents = pipeline | stream_of(*events) | beam.WindowInto(FixedWindows(10)) | ExtractPdfs(window_pages=2)
        documents | WriteFrames(lake.output)
    assert by_commit(lake) == [["a"], ["b", "scan"], ["c"], ["late"]]
    assert frames_of(lake) == extracted([a, b, c, late, scan])
    (run,) = Ledger(lake.output).recent_runs(9)
    assert (run.tally.added, run.tally.unchanged, run.tally.ocr_pages) == (5, 1, 1)


@pytest.mark.parametrize("bounded", [False, True])
def test_a_version_that_the_output_holds_is_not_extracted(lake, bounded):
    lake.fill(held="1", changed="2", corrupt=b"")
    lake.run(formats=["markdown"])
    lake.fill(changed="3", new="4")
    paths = sorted(map(str, lake.sources.iterdir()))
    with beam.Pipeline("FnApiRunner", argv=[]) if bounded else streaming() as pipeline:
        given = pipeline | (beam.Create(paths) if bounded else stream_of(*((path, 1) for path in paths)))
        documents = given | ExtractPdfs(unless_in=lake.output)
        documents | WriteFrames(lake.output)
        names = documents | beam.Map(lambda each: each.source.path) | beam.WindowInto(FixedWindows(10))
        assert_that(names, equal_to(["changed.pdf", "new.pdf"]))
    assert lake.holds() == {"held": "1", "changed": "3", "corrupt": FAILED, "new": "4"}


def test_a_held_version_is_extracted_if_another_is_on_its_way_to_replace_it(lake):
    """In S3 a version is a hash of the content, so a file that is put back has its old one."""
    path = lake.put("a.pdf", "1")
    lake.run()
    held, other = (Source(str(path), version=version) for version in (lake.entries()["a"].version, "other"))
    events = (held, 1), 2, (other, 3), 4, (other, 5), 6, (held, 7), 9000, (held, 9001)
    with streaming() as pipeline:
        sources = pipeline | stream_of(*events) | DistinctSources(Options(), None, lake.output)
        times = sources | beam.Map(lambda _, moment=beam.DoFn.TimestampParam: int(moment))
        assert_that(times | beam.WindowInto(FixedWindows(10_000)), equal_to([3, 7]))


def test_a_crowded_window_commits_early_to_delta_tables_and_clears_old_hours(lake, monkeypatch):
    (old := lake.folder / "spool/hours/1").mkdir(parents=True)
    monkeypatch.setattr(windows, "MOST_WAITING", 2)
    with streaming() as pipeline:
        documents = pipeline | stream_of(*((pdf(mark), 1) for mark in "12345"))
        documents | ExtractPdfs(spool=str(lake.folder / "spool")) | WriteFrames(lake.output, formats=["delta"])
    assert (old.exists(), len(list(old.parent.iterdir())) > 0, lake.table("documents").version()) == (False, True, 2)
    assert sorted(lake.holds().values()) == list("12345")
    assert list(map(len, by_commit(lake))) == [2, 2, 1]


def test_an_element_that_is_no_address_costs_only_itself(lake):
    elements = ["", "https:///a.pdf", "nothing://host/a.pdf", str(lake.put("a.pdf", "1"))]
    with streaming() as pipeline:
        pipeline | stream_of(*((each, 1) for each in elements)) | ExtractPdfs(retries=0) | WriteFrames(lake.output)
    assert sorted(lake.holds().values()) == ["1", FAILED, FAILED, FAILED]


def test_what_a_stream_cannot_do_is_refused():
    with pytest.raises(UsageError, match="cannot forget"):
        streaming() | stream_of() | ExtractPdfs() | WriteFrames("out", forget=["old"])
    with pytest.raises(UsageError, match="compact_every"):
        WriteFrames("out", compact_every=-1)
