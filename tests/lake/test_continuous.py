"""A stream's writer, given documents in the orders in which a runner may bring them."""

import threading
import time
from pathlib import Path

import pytest
from msgspec.structs import replace

from pagebeam.extraction.extractor import Extractor
from pagebeam.lake import commits, continuous, hourly_spool
from pagebeam.lake.continuous import StreamWriter
from pagebeam.lake.ledger import Ledger
from pagebeam.lake.options import LakeOptions
from pagebeam.records.options import Options
from pagebeam.sources.source import source_at
from tests.lake.faults import Fault, failing
from tests.lake.lakes import FAILED, Lake

HOUR = hourly_spool.HOUR_SECONDS


def landed(lake, name, content, pages=1, spool=None):
    """A file that has just been put there, as extracted."""
    source = replace(source_at(lake.put(f"{name}.pdf", content, pages)), seen_at=time.time())
    return Extractor(Options(workers=1), hourly_spool.this_hour(spool)).start([source])[0]


def writer_to(lake, compact_every=0):
    writer = StreamWriter(lake.output, compact_every)
    options = LakeOptions.checked(formats=["ndjson", "markdown"], **lake.settings)
    return lambda *documents: [commit.number for commit in writer.write(list(documents), options)]


@pytest.mark.parametrize("since", ["unchanged", "changed", "deleted"])
def test_an_older_version_never_replaces_a_newer(lake, since):
    write = writer_to(lake)
    first, second, third = (landed(lake, "a", mark) for mark in "123")
    if since == "changed":
        lake.put("a.pdf", "4")
    elif since == "deleted":
        (lake.sources / "a.pdf").unlink()
    assert [write(third, first), write(second), write(third), writer_to(lake)(first)] == [[1], [], [], []]
    assert lake.holds() == {"a": "3"}

    last = landed(lake, "a", "5")
    (lake.sources / "a.pdf").unlink()
    assert (write(last), lake.holds()) == ([2], {"a": "5"})


@pytest.mark.parametrize("deleted", [False, True])
def test_a_version_that_was_read_before_the_last_commit_still_replaces_it(lake, deleted):
    write = writer_to(lake)
    first, second = (landed(lake, "a", mark) for mark in "12")
    if deleted:
        (lake.sources / "a.pdf").unlink()
    assert (write(first), write(second), lake.holds()) == ([1], [2], {"a": "2"})


def test_a_failed_version_costs_no_good_one_of_its_window(lake):
    assert writer_to(lake)(landed(lake, "a", "1"), landed(lake, "a", b""), landed(lake, "b", b"")) == [1, 2]
    assert (lake.holds(), lake.entries()["a"].stale) == ({"a": "1", "b": FAILED}, True)


def test_files_of_one_name_keep_their_own_markdown(lake):
    write = writer_to(lake)
    write(landed(lake, "x/a", "1"))
    write(landed(lake, "y/A", "2"))
    assert lake.holds() == {"x/a": "1", "y/A": "2"}
    assert len({entry.path.casefold() for entry in lake.entries().values()}) == 2


def test_it_waits_for_the_lock_and_follows_what_others_commit(lake, monkeypatch):
    monkeypatch.setattr(continuous, "WAIT_SECONDS", 0.01)
    write = writer_to(lake, compact_every=4)
    write(landed(lake, "a", "1"))
    write(landed(lake, "b", "2"))
    lake.compact()
    with commits.locked(lake.output, lake.job()):
        (waiting := threading.Thread(target=write, args=[landed(lake, "a", "3")])).start()
        waiting.join(0.2)
        assert waiting.is_alive()
    waiting.join()
    assert lake.holds() == {"a": "3", "b": "2"}
    assert (Ledger(lake.output).head.number, len({entry.shared_files[0] for entry in lake.entries().values()})) == (
        5,
        1,
    )


def test_in_a_bucket_it_plans_again_if_another_writer_commits_first(tmp_path, s3, monkeypatch):
    lake = Lake(tmp_path, s3)
    a, b = landed(lake, "a", "1"), landed(lake, "b", "2")
    create = commits.create

    def overtaken(*arguments):
        monkeypatch.setattr(commits, "create", create)
        writer_to(lake)(a)
        return create(*arguments)

    monkeypatch.setattr(continuous, "WAIT_SECONDS", 0)
    monkeypatch.setattr(commits, "create", overtaken)
    assert (writer_to(lake)(a, b), lake.holds()) == ([2], {"a": "1", "b": "2"})


@pytest.mark.parametrize("fault", [Fault.UNANSWERED, Fault.KILLED])
def test_a_window_that_fails_at_any_step_and_is_replayed_is_there_once(lake, fault):
    write = writer_to(lake)
    write(landed(lake, "a", "0"), landed(lake, "b", "kept"))
    for step in range(1, 100, 3):
        document = landed(lake, "a", str(step))
        with failing(step, fault) as failure:
            write(document)
        write(document)
        assert lake.holds() == {"a": str(step), "b": "kept"}
        if not failure.struck:
            break
    assert 10 < step < 97


def test_old_hours_leave_the_spool_and_a_document_that_needed_them_says_so(lake, monkeypatch):
    spool, now = str(lake.folder / "spool"), time.time()
    documents = []
    for hours in (5, 2, 0):
        with monkeypatch.context() as past:
            past.setattr(time, "time", lambda hours=hours: now - hours * HOUR)
            documents.append(landed(lake, f"old{hours}", str(hours), pages=20, spool=spool))
    hourly_spool.expire(hourly_spool.spool_of(documents[-1]), now, Options())
    assert sorted(map(str, Path(spool).glob("*/*"))) == [document.spool for document in documents[1:]]

    writer_to(lake)(*documents)
    assert lake.holds() == {"old5": FAILED, "old2": "2", "old0": "0"}
    assert (lake.run().tried, lake.holds()["old5"]) == (1, "5")


@pytest.mark.parametrize("cause", ["map_pages", "--ocr-lang eng+deu"])
def test_a_document_that_a_run_would_refuse_goes_stale_and_the_stream_goes_on(lake, cause):
    first = landed(lake, "a", "1")
    if cause == "map_pages":
        writer_to(lake)(first.map_pages(lambda page: page))
    else:
        StreamWriter(lake.output, 0).write([first], lake.job(formats=["ndjson", "markdown"], ocr_lang="eng+deu"))
    lake.settings["ocr_lang"] = "eng"
    write, window = writer_to(lake), [landed(lake, "a", "2"), landed(lake, "b", "3")]
    assert (write(*window), write(*window), lake.holds()) == ([2], [], {"a": "1", "b": "3"})
    (error,) = lake.entries()["a"].attempt.errors
    assert (lake.entries()["a"].stale, error.code, cause in error.message) == (True, "REPLACEMENT_REFUSED", True)

    lake.settings["ocr_lang"] = "eng+deu"
    writer_to(lake)(window[0].map_pages(lambda page: page))
    assert (lake.holds(), lake.entries()["a"].stale) == ({"a": "2", "b": "3"}, False)
