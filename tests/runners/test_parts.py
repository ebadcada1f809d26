"""A cluster's graph commits in parts. Here it runs in this process, on a disk."""

from pathlib import Path

import pytest

from pagebeam.lake import commits, ledger, parts, transaction
from pagebeam.lake.planning import Task
from pagebeam.lake.runs import Reason
from pagebeam.lake.transaction import Transaction
from pagebeam.pipeline.cluster_graph import whole_job
from pagebeam.records.diagnostics import JobError
from pagebeam.runners import direct
from pagebeam.sources.source import Source
from tests.lake.lakes import FAILED


@pytest.fixture(autouse=True)
def fine_positions(monkeypatch):
    """Ids depend on the temporary folder, and two that shared a position would share a part."""
    monkeypatch.setattr(parts, "POSITION_DIGITS", 16)


def run_graph(lake, count, run_id=None, **options):
    job = lake.job(ocr="never", **options)
    launched = Transaction.begin(job.output, job, run_id)
    whole_job(pipeline := direct.new_pipeline(), job, launched, count)
    direct.execute(pipeline)
    return ledger.read_run(launched.store, launched.run_id)


def commit_count(lake):
    return ledger.Ledger(lake.output).head.number


def test_a_failure_costs_one_part_and_each_spool_goes_with_its_commit(lake, monkeypatch):
    marks = {name: name for name in "abcde"}
    for name in marks:
        lake.put(f"{name}.pdf", name, pages=20)
    create, spools = commits.create, []

    def fail_the_second(before, commit):
        spools.append([int(path.parent.name[:10]) for path in Path(lake.output).glob("_pagebeam/staging/*/spool")])
        if len(spools) == 2:
            raise JobError("the cluster is gone")
        return create(before, commit)

    monkeypatch.setattr(commits, "create", fail_the_second)
    with pytest.raises(JobError, match="is gone"):
        run_graph(lake, 2, part_documents=2)
    assert spools == [[1], [2]]
    assert (len(lake.entries()), ledger.Ledger(lake.output).recent_runs(1)[0].finished) == (2, False)

    run = run_graph(lake, 2, part_documents=1, parts=2)
    assert (run.finished, run.tally.unchanged, run.tally.added, commit_count(lake)) == (True, 2, 3, 3)
    assert lake.holds() == marks


def test_later_jobs_of_a_run_take_each_document_once_even_if_every_plan_would_force_it(lake, monkeypatch):
    lake.fill(a="1", b="2", gone="3")
    lake.run(formats=["parquet"], ocr="never")
    (lake.sources / "gone.pdf").unlink()
    lake.fill(a=b"", c="4", d=b"")
    monkeypatch.setattr(transaction, "_schema_digest", lambda: "newer")
    options = {"part_documents": 1, "force": True, "prune": True}

    first = run_graph(lake, 1, **options)
    assert (first.finished, first.tally.removed) == (False, 1)
    last = run_graph(lake, 3, first.run_id, **options)  # One more than it needs.
    tally = last.tally
    assert (last.finished, last.started, commit_count(lake)) == (True, first.started, 4)
    assert (tally.listed, tally.tried, tally.added, tally.replaced, tally.stale, tally.removed) == (4, 4, 2, 1, 1, 1)
    assert lake.holds() == {"a": "1", "b": "2", "c": "4", "d": FAILED}

    assert run_graph(lake, 1, first.run_id, **options) == last  # As when a runner repeats the whole job.
    assert commit_count(lake) == 4


def test_a_later_job_says_if_its_input_has_gone(lake):
    lake.fill(a="1", b="2")
    first = run_graph(lake, 1, part_documents=1)
    lake.sources.rename(lake.folder / "unmounted")
    tally = run_graph(lake, 1, first.run_id, part_documents=1).tally
    assert (tally.listed, tally.tried, tally.unmatched) == (2, 1, [str(lake.sources)])


def test_a_cluster_hands_the_documents_of_a_forgotten_input_to_the_one_that_lists_them(lake):
    lake.fill(a="1", b="2")
    lake.run(ocr="never")
    assert run_graph(lake, 1, inputs=[f"{lake.sources}-mistyped"], forget=[str(lake.sources)]).tally.removed == 0
    other = str(lake.sources / "a*")
    tally = run_graph(lake, 1, inputs=[other], forget=[str(lake.sources)]).tally
    assert (tally.tried, tally.removed, lake.entries()["a"].root, lake.holds()) == (0, 1, other, {"a": "1"})


def test_a_large_file_counts_for_several():
    sizes = None, 10, 5 * parts.DOCUMENT_BYTES
    assert [parts.load([Task("id", Reason.NEW, Source("a.pdf", size))]) for size in sizes] == [1, 1, 5]
