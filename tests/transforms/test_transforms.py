"""The public transforms in a user's own pipeline, and the frames of a run."""

import json
import os
import tempfile
from pathlib import Path

import apache_beam as beam
import msgspec
import pytest
from apache_beam.runners.portability.prism_runner import PrismRunner
from apache_beam.testing.util import assert_that, equal_to
from hypothesis import example, given, settings
from hypothesis import strategies as st

import pagebeam
from pagebeam.records.diagnostics import UsageError
from pagebeam.transforms import Document, ExtractPdfs, ReadPdfs, Source, WriteFrames
from pagebeam.transforms.coders import StructCoder
from tests.books import make_book
from tests.extraction.conftest import faults  # noqa: F401
from tests.lake.lakes import ALL_FORMATS, FAILED, Lake, pdf


class ClusterRunner(beam.runners.PipelineRunner):
    pass


@pytest.fixture
def pipeline(monkeypatch):
    """One for Beam's default runner, which must not go for Prism."""
    monkeypatch.setattr(PrismRunner, "run_pipeline", lambda *_: pytest.fail("Beam would download Prism"))
    return lambda: beam.Pipeline("DirectRunner", argv=[])


def frames_of(lake):
    lines = [line for name, data in lake.files().items() if name.startswith("ndjson/") for line in data.splitlines()]
    return sorted(map(json.loads, lines), key=lambda frame: frame["document_id"])


def extracted(paths, **options):
    frames = [json.loads(msgspec.json.encode(frame)) for path in paths for frame in pagebeam.extract(path, **options)]
    return sorted(frames, key=lambda frame: frame["document_id"])


def test_documents_reach_a_users_step_and_the_counters(lake, samples, web, pipeline):
    url, corrupt, scan = web.put("a.pdf", pdf("1", 5)), str(lake.put("b.pdf", b"")), str(samples / "scan.pdf")
    graph = pipeline()
    documents = graph | beam.Create([url, url, corrupt, samples / "scan.pdf"]) | ExtractPdfs(window_pages=2)
    seen = documents | beam.Map(lambda each: (each.source.uri, each.status, len(list(each.frames()))))
    assert_that(seen, equal_to([(url, "ok", 7), (corrupt, "failed", 2), (scan, "ok", 3)]))
    counters = {each.key.metric.name: each.committed for each in graph.run().metrics().query()["counters"]}
    assert counters.pop("bytes_fetched") >= len(pdf("1", 5))
    assert counters == {"documents": 3, "pages": 6, "ocr_pages": 1, "partial_documents": 0, "failed_documents": 1}
    assert documents.element_type is Document


def test_write_frames_keeps_an_output_as_run_does_and_repeats_add_nothing(lake, pipeline):
    lake.fill(a="1", b="2", corrupt=b"")
    for mark in "34":
        with pipeline() as graph:
            documents = graph | ReadPdfs(lake.sources, ocr="never") | beam.FlatMap(lambda each: [each, each])
            documents | WriteFrames(lake.output, formats=["parquet", "markdown"])
        assert lake.run(ocr="never").tried == 0
        lake.fill(b=mark)
    assert lake.holds() == {"a": "1", "b": "3", "corrupt": FAILED}
    assert lake.changes()[3:] == [("replaced", "b")]


def test_wrong_use_is_refused(lake, pipeline):
    for make in (
        ReadPdfs,
        lambda: ReadPdfs(""),
        lambda: ExtractPdfs(page="1"),
        lambda: WriteFrames("out", formats=["xml"]),
        lambda: WriteFrames("out", pages="1"),
    ):
        with pytest.raises(UsageError):
            make()
    with pytest.raises(beam.typehints.TypeCheckError):
        pipeline() | beam.Create([1]) | ExtractPdfs()
    with pytest.raises(Exception, match="matched no file"), pipeline() as graph:
        graph | ReadPdfs(lake.sources)


def test_records_have_deterministic_coders_and_ocr_follows_a_shuffle():
    assert {type(beam.coders.registry.get_coder(kind)) for kind in (Source, Document)} == {StructCoder}
    graph = beam.Pipeline(ClusterRunner(), argv=[])
    graph | ReadPdfs("in")
    assert any("/SpreadScans/" in label and label.endswith("/GroupByKey") for label in graph.applied_labels)


@settings(max_examples=4)
@given(
    lengths=st.lists(st.integers(1, 40), min_size=1, max_size=3),
    workers=st.integers(1, 2),
    window_pages=st.integers(0, 12),
    pages=st.sampled_from([None, None, "1,3-20"]),
)
@example(lengths=[100, 1], workers=2, window_pages=7, pages=None)
def test_run_gives_the_frames_of_extract(lengths, workers, window_pages, pages):
    with tempfile.TemporaryDirectory() as folder:
        lake = Lake(Path(folder))
        books = [make_book(lake.sources / f"{index}.pdf", length) for index, length in enumerate(lengths)]
        lake.run(workers=workers, window_pages=window_pages, pages=pages)
        assert frames_of(lake) == extracted(books, pages=pages)


def test_run_fills_the_cache_and_another_output_reads_it(lake, samples, faults):  # noqa: F811
    parsed = faults({})
    paths = [lake.put("a.pdf", "1", pages=5), lake.put("scan.pdf", (samples / "scan.pdf").read_bytes())]
    assert lake.run(cache=lake.folder / "cache", window_pages=2).ocr_pages == 1
    before, first = parsed(), frames_of(lake)
    lake.output += "2"
    assert lake.run(cache=lake.folder / "cache").ocr_pages == 0
    assert parsed() == before
    assert frames_of(lake) == first == extracted(paths)


def test_files_aim_for_a_size(lake):
    marks = {f"d{number}": str(number) for number in range(60)}
    lake.fill(**marks)
    lake.run(file_mb=0.02, commit_documents=59)
    sizes = [len(data) for name, data in lake.files().items() if name.startswith("ndjson/000001")]
    assert 10_000 < sum(sizes) / len(sizes) < 40_000
    assert lake.holds() == marks


def test_a_graph_for_a_cluster_takes_no_secret():
    for read in (
        ReadPdfs("https://ann:hunter2@host/a.pdf"),
        ReadPdfs("a", storage_options={"s3": {"secret": "hunter2"}}),
    ):
        with pytest.raises(UsageError, match="graph would show") as refusal:
            beam.Pipeline(ClusterRunner(), argv=[]) | read
        assert "hunter2" not in str(refusal.value)


def test_a_graph_takes_no_secret_from_an_input_to_forget():
    pipeline = beam.Pipeline(ClusterRunner(), argv=[])
    pipeline | ReadPdfs("s3://in") | WriteFrames("s3://out", forget=["https://ann:hunter2@host/list.csv"])
    [begin] = (step for step in pipeline.transforms_stack[0].parts[1].parts if step.full_label.endswith("/Begin"))
    assert "host/list.csv" in repr(begin.transform.args)
    assert "hunter2" not in repr(begin.transform.args)


def renamed_to(mark):
    def rename(page):
        for item in (*page.blocks, *page.spans):
            item.text = item.text.replace("Mark1", f"Mark{mark}")
        return page

    return beam.Map(lambda document: document.map_pages(rename))


def test_every_format_shows_a_users_change_and_no_plain_run_undoes_it(lake, pipeline):
    lake.put("a.pdf", "1", pages=40)
    lake.run(formats=ALL_FORMATS)
    with pipeline() as graph:
        graph | ReadPdfs(lake.sources) | renamed_to("X") | WriteFrames(lake.output)
    assert (lake.holds(), lake.run().tried) == ({"a": "X"}, 0)
    lake.put("a.pdf", "1", pages=2)
    with pytest.raises(UsageError, match="through map_pages"):
        lake.run()


def test_write_frames_takes_its_options_from_the_documents(lake, s3, pipeline):
    lake.fill(a="1")
    lake.output, lake.settings["storage_options"] = f"{s3.uri}/out", s3.storage_options
    with pipeline() as graph:
        documents = graph | ReadPdfs(lake.sources, attachment_data=True, storage_options=s3.storage_options)
        documents | beam.Reshuffle() | WriteFrames(lake.output)
    assert lake.entries()["a"].options.attachment_data
    with pytest.raises(Exception, match="these documents lack it"), pipeline() as graph:
        graph | ReadPdfs(lake.sources) | WriteFrames(lake.output, storage_options=s3.storage_options)


def test_a_graph_does_not_depend_on_the_launchers_cores(monkeypatch):
    asked = []
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: asked.append(1) or {0})
    beam.Pipeline(ClusterRunner(), argv=[]) | ReadPdfs("s3://in") | WriteFrames("/nowhere/out")
    assert asked == []
