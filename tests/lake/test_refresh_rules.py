"""What a run extracts again, what it replaces, and what it leaves."""

import io
import os
import shutil
from pathlib import Path

import duckdb
import pikepdf
import pytest

from pagebeam.extraction.extractor import Extractor
from pagebeam.lake.refresh_rules import MOST_RETRIES
from pagebeam.lake.runs import Reason
from pagebeam.lake.transaction import Transaction
from pagebeam.pipeline.local import plan
from pagebeam.records.diagnostics import JobError, UsageError
from tests.extraction.conftest import faults  # noqa: F401
from tests.lake.lakes import ALL_FORMATS, FAILED, pdf


def locked(mark):
    with pikepdf.open(io.BytesIO(pdf(mark))) as document:
        document.save(file := io.BytesIO(), encryption=pikepdf.Encryption(user="sesame", owner="sesame"))
    return file.getvalue()


def test_a_run_with_nothing_new_opens_no_pdf_and_changes_no_file(lake, monkeypatch):
    lake.fill(a="1", corrupt=b"%PDF-1.4 nothing")
    assert lake.run(formats=ALL_FORMATS).failed == 1
    before = lake.published()
    monkeypatch.delattr(Extractor, "start")
    tally = lake.run()
    assert (tally.tried, tally.unchanged, tally.waiting) == (0, 2, 1)
    assert lake.published() == before


def test_a_changed_document_replaces_its_rows_and_its_neighbours_are_not_extracted(lake):
    lake.fill(a="1", b="2")
    lake.run(formats=ALL_FORMATS)
    lake.fill(b="3", c="4")
    assert lake.run().planned == {Reason.CHANGED: 1, Reason.NEW: 1}
    assert lake.holds() == {"a": "1", "b": "3", "c": "4"}
    assert lake.changes()[2:] == [("replaced", "b"), ("added", "c")]


def test_an_output_remembers_its_formats(lake):
    lake.fill(a="1")
    lake.run(formats=["text"])
    assert lake.run(formats=["parquet"]).planned == {Reason.OPTIONS: 1}
    lake.fill(b="2")
    lake.run(formats=["text"])
    assert lake.holds() == {"a": "1", "b": "2"}
    assert {entry.options.formats for entry in lake.entries().values()} == {("parquet", "text")}


def test_options_that_change_no_row_cause_no_work(lake):
    lake.fill(a="1")
    lake.run()
    assert lake.run(workers=2, window_pages=3, file_mb=5, chunk_chars=500).tried == 0
    assert lake.run(force=True).planned == {Reason.FORCED: 1}
    assert lake.holds() == {"a": "1"}


def test_rows_stay_stale_while_the_new_version_cannot_be_read(lake):
    good = lake.put("a.pdf", "1")
    lake.run(formats=ALL_FORMATS)
    shutil.copy2(good, kept := lake.folder / "kept")
    lake.fill(a=b"<html>")
    assert lake.run().stale == 1
    assert lake.holds() == {"a": "1"}
    assert lake.run().tried == 0
    shutil.copy2(kept, good)
    lake.run()
    assert lake.changes() == [("added", "a"), ("stale", "a"), ("restored", "a")]
    assert not lake.entries()["a"].stale


def test_worse_does_not_replace_better(lake, faults):  # noqa: F811
    lake.put("a.pdf", "1", pages=3)
    lake.run()
    faults({"1": "raise"})
    assert lake.run(force=True).partial == 1
    assert lake.holds() == {"a": "1"}
    faults({"*": "raise"})
    lake.put("a.pdf", "2", pages=3)
    assert lake.run().stale == 1
    assert lake.holds() == {"a": "1"}


def test_a_version_with_no_readable_page_does_not_replace_a_partial_one(lake, faults):  # noqa: F811
    faults({"1": "raise"})
    lake.put("a.pdf", "1", pages=3)
    assert lake.run().partial == 1
    faults({"*": "raise"})
    lake.put("a.pdf", "2", pages=3)
    assert lake.run().stale == 1
    assert lake.entries()["a"].error_count == 1


def test_a_source_that_changes_while_it_is_read_keeps_its_rows_until_the_next_run(lake, monkeypatch):
    lake.put("a.pdf", "1", pages=3)
    lake.run()
    lake.put("a.pdf", "2", pages=3)
    start = Extractor.start

    def open_and_change(extractor, sources):
        documents = start(extractor, sources)
        lake.put("a.pdf", "3", pages=3)
        return documents

    with monkeypatch.context() as patch:
        patch.setattr(Extractor, "start", open_and_change)
        assert list(lake.run(window_pages=1).faults) == ["SOURCE_CHANGED"]
    assert lake.holds() == {"a": "1"}
    lake.run()
    assert lake.holds() == {"a": "3"}


@pytest.mark.parametrize("narrower", [{"pages": "1"}, {"pages": "1,3-"}, {"ocr": "never"}])
def test_narrower_options_need_force(lake, narrower):
    lake.put("a.pdf", "1", pages=3)
    lake.run()
    with pytest.raises(UsageError, match="--force"):
        lake.run(**narrower)
    assert lake.run(**narrower, force=True).replaced == 1
    assert lake.run().tried == 0
    assert lake.run(pages="all", ocr="auto").replaced == 1
    assert lake.entries()["a"].page_count == 3


def test_dropping_an_ocr_language_needs_force(lake):
    lake.fill(a="1")
    assert [lake.run(ocr_lang=languages).tried for languages in ("eng", "deu", "deu+fra")] == [1, 1, 1]
    with pytest.raises(UsageError, match=r"written with --ocr-lang deu\+fra"):
        lake.run(ocr_lang="deu")
    assert lake.run(inputs=[str(lake.put("english.pdf", "2"))], ocr_lang="eng").added == 1
    assert lake.run().tried == 0


def test_only_prune_removes_and_only_from_its_own_inputs(lake):
    lake.fill(**{"one/a": "1", "one/b": "2", "two/c": "3", "two/d": "4"})
    one, two = str(lake.sources / "one"), str(lake.sources / "two")
    lake.run(inputs=[one, two], formats=ALL_FORMATS)
    os.remove(f"{one}/a.pdf")
    os.remove(f"{two}/c.pdf")
    assert lake.run(inputs=[one, two]).removed == 0
    assert lake.run(inputs=[f"{one}/b.pdf", f"{two}/d*"], prune=True).removed == 0
    assert lake.run(inputs=[f"{one}/", f"{two}o"], prune=True).unmatched == [f"{two}o"]
    assert lake.holds() == {"one/b": "2", "two/c": "3", "two/d": "4"}


def test_an_empty_or_incomplete_listing_prunes_nothing(lake, monkeypatch):
    lake.fill(**{"a": "1", "sub/b": "2"})
    lake.run()
    scan = os.scandir

    def refusing(path):
        if str(path).endswith("in/sub/"):
            raise PermissionError(13, "Permission denied")
        return scan(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        assert lake.run(prune=True).incomplete
    shutil.rmtree(lake.sources)
    lake.sources.mkdir()
    with pytest.raises(UsageError, match="No PDF in"):
        lake.run(prune=True)
    assert lake.holds() == {"a": "1", "sub/b": "2"}


def test_nothing_is_pruned_behind_a_link_that_leads_nowhere(lake):
    lake.fill(**{"a": "1", "nas/sub/b": "2"})
    (link := lake.sources / "nas").rename(disk := lake.folder / "disk")
    link.symlink_to(disk)
    lake.run()
    shutil.rmtree(disk)
    assert lake.run(prune=True).incomplete == [f"{link}: this link leads nowhere"]
    assert lake.holds() == {"a": "1", "nas/sub/b": "2"}
    link.unlink()
    assert lake.run(prune=True).removed == 1


def test_a_manifest_is_pruned_and_its_other_columns_count_as_a_change(lake):
    lake.fill(a="1", b="2", c="3")
    (manifest := lake.sources / "list.csv").write_text("uri,team\na.pdf,x\nb.pdf,x\nc.pdf,x\n")
    lake.run(inputs=[], manifest=manifest)
    manifest.write_text("uri,team\na.pdf,x\nb.pdf,y\n")
    assert lake.run(inputs=[], manifest=manifest, prune=True).planned == {Reason.CHANGED: 1, Reason.VANISHED: 1}
    assert lake.holds() == {"a": "1", "b": "2"}


def test_a_passing_failure_is_tried_five_more_times_and_when_it_is_cured(lake):
    lake.fill(a=locked("1"), corrupt=b"")
    assert [lake.run().tried for _ in range(MOST_RETRIES + 3)] == [2, 1, 1, 1, 1, 1, 0, 0]
    assert lake.run(retry_failed=True).tried == 2
    (passwords := lake.folder / "passwords").write_text("sesame\n")
    assert lake.run(password_file=passwords).ok == 1
    assert lake.holds() == {"a": "1", "corrupt": FAILED}
    assert lake.changes() == [("added", "a"), ("added", "corrupt"), ("replaced", "a")]
    assert not any(b"sesame" in data for data in lake.files().values())


def test_a_url_that_was_down_is_tried_again(lake, web):
    url = f"{web.origin}/a.pdf"
    assert lake.run(inputs=[url]).failed == 1
    web.put("a.pdf", pdf("1"))
    assert [lake.run(inputs=[url]).ok for _ in range(2)] == [1, 0]


def test_names_that_clash_get_files_of_their_own(lake):
    names = ["one/a", "one/A", "two/a", "one/\u00e9", "one/e\u0301", "one/a.pdf.md/b", "one/" + "n" * 250]
    lake.fill(**{name: str(index) for index, name in enumerate(names[:-2])})
    inputs = [str(lake.sources / "one"), str(lake.sources / "two")]
    lake.run(inputs=inputs, formats=["markdown", "text"])
    lake.fill(**{name: str(index) for index, name in enumerate(names)})
    lake.run(inputs=inputs)
    assert lake.holds() == {name: str(index) for index, name in enumerate(names)}
    assert len({name.casefold() for entry in lake.entries().values() for name in entry.files}) == 2 * len(names)


def test_a_users_own_files_are_never_changed(lake):
    mine = dict.fromkeys(("markdown/a.pdf.md", "ndjson/a.ndjson", "notes.txt", "_pagebeam/runs/.DS_Store"), b"mine")
    for name, data in mine.items():
        (path := Path(lake.output, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    for mark in "12":
        lake.fill(a=mark, b=mark)
        lake.run(formats=["markdown", "ndjson"])
        assert [f"Mark{mark}" in lake.files()[name].decode() for name in lake.entries()["a"].own_files] == [True]
    (lake.sources / "a.pdf").unlink()
    lake.run(prune=True)
    lake.compact()
    assert lake.files().items() >= mine.items()
    for name in mine:
        Path(lake.output, name).unlink()
    assert lake.holds() == {"b": "2"}


@pytest.mark.parametrize("pattern", ["", "/**/*"])
def test_an_output_inside_its_input_is_not_read(lake, pattern):
    lake.output = str(lake.sources / "out")
    lake.fill(a="1")
    for _ in range(2):
        tally = lake.run(inputs=[f"{lake.sources}{pattern}"], formats=ALL_FORMATS)
    assert (tally.listed, tally.skipped_files) == (1, 0)


@pytest.mark.parametrize("folder", ["ndjson", "parquet/pages", "chunks", "markdown"])
def test_deleted_output_is_written_again(lake, folder):
    lake.fill(a="1", b="2")
    lake.run(formats=ALL_FORMATS)
    shutil.rmtree(f"{lake.output}/{folder}")
    assert lake.run(inputs=[str(lake.sources / "a.pdf")]).lacking == 1
    lake.compact()
    assert lake.run().planned == {Reason.MISSING: 1}
    assert lake.holds() == {"a": "1", "b": "2"}


@pytest.mark.parametrize("table", ["ndjson", "parquet/pages"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: b"", lambda data: data.replace(b":", b": ")[1:]]
)
def test_a_damaged_file_is_named_and_never_copied(lake, table, damage):
    lake.fill(a="1", b="2")
    lake.run(formats=["ndjson", "parquet"])
    [file] = Path(lake.output, table).iterdir()
    file.write_bytes(damage(file.read_bytes()))
    lake.fill(a="3")
    with pytest.raises(JobError, match=file.name):
        lake.run()
    file.unlink()
    lake.run()
    assert lake.holds() == {"a": "3", "b": "2"}


def test_a_file_that_cannot_be_looked_at_is_not_taken_for_deleted(lake):
    lake.fill(a="1", b="2")
    lake.run(commit_documents=1)
    (table := Path(lake.output, "ndjson")).rename(aside := lake.folder / "aside")
    table.symlink_to(table)
    with pytest.raises(JobError, match="Too many levels of symbolic links"):
        lake.compact()
    table.unlink()
    aside.rename(table)
    assert lake.holds() == {"a": "1", "b": "2"}


def test_an_output_can_be_moved(lake):
    lake.fill(a="1", b="2")
    lake.run(formats=ALL_FORMATS)
    lake.output = shutil.move(lake.output, f"{lake.output} [moved]")
    lake.fill(b="3")
    assert lake.run().tried == 1
    assert lake.holds() == {"a": "1", "b": "3"}


@pytest.mark.parametrize("deleted", ["_pagebeam", "_pagebeam/commits"])
def test_an_output_without_its_ledger_is_refused(lake, deleted):
    lake.fill(a="1")
    lake.run()
    shutil.rmtree(f"{lake.output}/{deleted}")
    with pytest.raises(JobError, match="from an earlier run"):
        lake.run()


def test_a_damaged_or_later_ledger_is_refused(lake):
    lake.fill(a="1")
    lake.run()
    [shard] = Path(lake.output).glob("_pagebeam/documents/*")
    shard.write_bytes(shard.read_bytes()[:50])
    with pytest.raises(JobError, match=f"{shard.name} is damaged"):
        lake.run()
    [commit] = Path(lake.output).glob("_pagebeam/commits/*/*")
    commit.write_text('{"format_version": 2}')
    with pytest.raises(UsageError, match="a later Pagebeam"):
        lake.run()


def test_planning_writes_nothing(lake):
    lake.fill(a="1")
    job = lake.job()
    assert [tally.planned for _, tally in plan(job, Transaction.begin(lake.output, job))] == [{Reason.NEW: 1}]
    assert not os.path.exists(lake.output)


def test_compact_merges_small_files_and_the_ledgers_own(lake):
    marks = {f"d{number}": str(number) for number in range(12)}
    lake.fill(**marks)
    lake.run(formats=ALL_FORMATS, commit_documents=3)
    assert lake.compact(file_mb=0.001).merged == 0
    lake.run()
    changes = lake.changes()
    assert (lake.compact().merged, lake.compact().merged) == (4, 0)
    folders = [os.path.dirname(name) for name in lake.files() if not name.startswith(("markdown", "text", "changes"))]
    assert len(folders) == len(set(folders))
    assert (lake.holds(), lake.changes(), lake.run().tried) == (marks, changes, 0)


def test_duckdb_reads_the_ledger(lake):
    lake.fill(a="1", b="2")
    lake.run()
    lake.fill(b=b"", c=b"")
    lake.run()
    rows = duckdb.sql(f"""
        SELECT d.path, d.status, d.stale, d.options.ocr, d.attempt.errors[1].code, len(d.files), r.tally.added
        FROM read_json('{lake.output}/_pagebeam/documents/*.jsonl', union_by_name = true) d
        JOIN '{lake.output}/_pagebeam/runs/*.jsonl' r USING (run_id) ORDER BY d.path""").fetchall()
    assert rows == [
        ("a.pdf", "ok", False, "auto", None, 1, 2),
        ("b.pdf", "ok", True, "auto", "NOT_A_PDF", 1, 2),
        ("c.pdf", "failed", False, "auto", None, 1, 1),
    ]


@pytest.mark.parametrize(
    ("fault", "code"), [("raise", "DOCUMENT_CRASHED"), ("eat", "LIMIT_EXCEEDED"), ("hang", "DOCUMENT_TIMEOUT")]
)
def test_a_document_that_cannot_be_written_costs_only_itself(lake, faults, fault, code):  # noqa: F811
    lake.fill(was_good="1")
    lake.run(formats=ALL_FORMATS)
    lake.fill(good="2", bad="Bad", **{"was_good": "Bad"} if fault == "raise" else {})
    faults({"assembly": fault})
    assert list(lake.run(page_timeout=2, max_memory_mb=300).faults) == [code]
    assert lake.holds() == {"good": "2", "bad": FAILED, "was_good": "1"}


def test_an_output_remembers_its_ocr_engine(lake):
    lake.fill(a="1")
    runs = [{}, {"ocr_engine": "ppocr"}, {}, {"ocr_engine": "tesseract"}]
    assert [lake.run(ocr="never", **options).tried for options in runs] == [1, 1, 0, 1]
