"""The main cases, with the output in S3 and in GCS."""

from contextlib import nullcontext

import pytest

from pagebeam.lake.runs import Reason
from pagebeam.lake.store import open_store
from pagebeam.pipeline.local import run_job
from pagebeam.records.diagnostics import JobError
from tests.lake.faults import Fault, failing
from tests.lake.lakes import ALL_FORMATS, FAILED, Lake, pdf


@pytest.fixture
def lake(bucket, tmp_path):
    return Lake(tmp_path, bucket)


def test_nights_of_ingestion_from_a_bucket(lake, bucket):
    lake.sources, odd = f"{bucket.uri}/in", "sub/é [1] #2?"
    for name, mark in {"a": "1", "b": "2", odd: "3", "gone": "4"}.items():
        bucket.put(f"in/{name}.pdf", pdf(mark))
    bucket.put("in/corrupt.pdf", b"<html>")
    lake.run(formats=ALL_FORMATS)
    before = lake.published()
    assert (lake.run().tried, lake.published()) == (0, before)

    store = open_store(bucket.uri, bucket.options)
    bucket.put("in/a.pdf", pdf("55"))
    bucket.put("in/b.pdf", b"")
    store.remove("in/gone.pdf")
    store.remove(f"out/text/{odd}.pdf.txt")
    assert lake.run(prune=True).planned == {Reason.CHANGED: 2, Reason.VANISHED: 1, Reason.MISSING: 1}
    assert lake.compact().merged == 2
    assert lake.holds() == {"a": "55", "b": "2", odd: "3", "corrupt": FAILED}


def test_each_night_is_killed_a_little_later(lake):
    lake.fill(a="1", b="2")
    lake.run(formats=["markdown", "ndjson"])
    for at in range(0, 30, 5):
        lake.fill(a=f"v{at}")
        with failing(at, Fault.KILLED):
            lake.run()
        lake.run()
        assert lake.holds() == {"a": f"v{at}", "b": "2"}


def test_of_two_overlapping_runs_the_later_to_commit_stops(lake):
    lake.fill(a="1", b="2")
    lake.run()
    lake.fill(a="3", c="4")

    def meanwhile(_documents):
        lake.run(commit_documents=1)
        return nullcontext()

    with pytest.raises(JobError, match="another run has committed"):
        run_job(lake.job(), meanwhile)
    lake.fill(d="5")
    lake.run()
    assert lake.holds() == {"a": "3", "b": "2", "c": "4", "d": "5"}


def test_a_mistyped_storage_option_is_named(s3, tmp_path):
    lake = Lake(tmp_path)
    with pytest.raises(JobError, match="no setting 'secrt'"):
        lake.run(inputs=[s3.uri], storage_options={"s3": s3.storage_options["s3"] | {"secrt": "x"}})
