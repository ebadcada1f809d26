"""`pagebeam report`, looked at in a browser."""

import os
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import msgspec
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace
from playwright.sync_api import expect

from pagebeam.lake.ledger import DOCUMENTS, Ledger
from pagebeam.ocr.legibility import _unsupported
from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.document import Quality, Status
from pagebeam.records.options import Options
from pagebeam.records.page import PageType
from pagebeam.records.table_summary import TableSummary
from pagebeam.viewer.causes import Cause
from pagebeam.viewer.report import inspect_command, report
from tests.viewer.pdfs import MARKUP_NAME, markup_pdf, pagebeam

PROGRAMS = Path(sys.executable).parent
ODD_NAME = "it's  $(touch hacked) `x`\n.pdf"


@pytest.fixture(scope="module")
def lake(samples, tmp_path_factory):
    """After two runs without OCR: four ok documents, of which one is a scan and one is stale, and two failed."""
    pdfs = shutil.copytree(samples, tmp_path_factory.mktemp("report") / "pdfs")
    (pdfs / MARKUP_NAME).write_bytes(markup_pdf())
    (pdfs / ODD_NAME).write_text("<html>Sign in</html>")
    run = [PROGRAMS / "pagebeam", "run", pdfs, "-o", pdfs.parent / "lake", "--ocr", "never", "--workers", "1", "-q"]
    assert subprocess.run(run).returncode == 3
    for name in "table.pdf", "empty.pdf":
        (pdfs / name).write_bytes(b"")
    assert subprocess.run(run).returncode == 3
    return pdfs.parent / "lake"


@pytest.fixture(scope="module")
def page(lake):
    path = lake.with_suffix(".html")
    result = pagebeam("report", lake, "-o", path)
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", f"Wrote a report on 6 documents to {path}\n")
    return path


@pytest.fixture(scope="module")
def entry(lake):
    return next(entry for entry in Ledger(str(lake)).entries() if entry.path == "article.pdf")


def rows(tab, section):
    return [text.split() for text in tab.locator(f"#{section} tr").all_inner_texts()[1:]]


def test_documents_and_pages_are_counted_by_status_quality_and_type(visit, page):
    tab = visit(page)
    assert tab.locator(".tile .value").all_inner_texts()[:4] == ["6", "5", "0", "2"]
    assert rows(tab, "statuses") == [["ok", "4", "5", "67%"], ["failed", "2", "0", "33%"]]
    assert rows(tab, "qualities") == [["high", "3", "4", "50%"], ["none", "3", "1", "50%"]]
    assert rows(tab, "page-types") == [["text", "3", "4", "80%"], ["scanned", "1", "1", "20%"]]
    assert rows(tab, "languages") == [["English", "2", "3", "50%"], ["unknown", "2", "2", "50%"]]
    expect(tab.locator("#tables")).to_contain_text("of 3 tables")
    expect(tab.locator(".diagnostic")).to_contain_text("1 stale document")


def test_failures_are_grouped_by_cause_with_what_to_do(visit, page):
    tab = visit(page)
    cause = tab.locator("#failures details")
    expect(cause.locator("summary")).to_contain_text("NOT_A_PDF 3 documents")
    expect(cause.locator(".remedy")).to_contain_text("fetch it again")
    assert cause.locator(".name b").all_text_contents() == ["empty.pdf", ODD_NAME, "table.pdf"]
    expect(tab.locator("#warnings summary")).to_contain_text("OCR_SKIPPED 1 document")
    assert tab.locator("#worst .name b").all_text_contents() == ["scan.pdf"]
    expect(tab.locator("#worst .reason")).to_contain_text(
        ["OCR_SKIPPED on page 1", "No text was found. Pages: 1 scanned."]
    )


@pytest.fixture(scope="module")
def mixed(lake, entry, tmp_path_factory):
    """A report on six scans in three scripts, a poor scan without a diagnostic, and two with doubtful tables."""
    output = shutil.copytree(lake, tmp_path_factory.mktemp("mixed") / "lake")
    changes = {
        f"{script}-{number}.pdf": {"status": Status.PARTIAL, "errors": [_unsupported(script, Options())]}
        for script in ("Arabic", "Cyrillic", "Thai")
        for number in (1, 2)
    } | {
        "poor.pdf": {
            "quality": Quality.MEDIUM,
            "confidence": 0.81,
            "readability": 0.9,
            "page_types": {PageType.SCANNED: 2},
        },
        "odd.pdf": {"tables": TableSummary(4, 1, 0.8, 0), "language": "de"},
        "odder.pdf": {"tables": TableSummary(5, 2, 0.42, 1), "language": "de"},
    }
    for shard in (output / DOCUMENTS).iterdir():
        shard.unlink()
    entries = [
        replace(entry, document_id=name, uri=f"/{name}", path=name, **change) for name, change in changes.items()
    ]
    (output / DOCUMENTS / f"000001-{0:016}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(entries))
    report(str(output), str(output.with_suffix(".html")), Options())
    return output.with_suffix(".html")


def test_each_document_is_shown_with_what_is_true_of_it(visit, mixed, width):
    tab = visit(mixed, width)
    expect(tab.locator("summary")).to_contain_text("6 documents The page seems to be in … script, which OCR in eng")
    expect(tab.locator(".remedy")).to_contain_text(["--ocr-lang eng+ara+rus+tha", "eng+ara.", "eng+rus.", "eng+tha."])
    assert tab.locator("#failures ul").nth(2).locator("b").all_text_contents() == ["Thai-1.pdf", "Thai-2.pdf"]

    worst = tab.locator("#worst td:first-child")
    assert (worst.count(), worst.locator(".reason").count()) == (7, 7)
    expect(worst.nth(2)).to_contain_text("in Cyrillic script")
    expect(worst.last).to_contain_text("90% of its text is readable, and the mean confidence is 81%. Pages: 2 scanned.")

    assert rows(tab, "languages") == [["English", "7", "14", "78%"], ["German", "2", "4", "22%"]]
    expect(tab.locator("#tables > p")).to_have_text("3 of 16 tables, in 2 documents.")
    expect(tab.locator("#tables code")).to_contain_text(["/odder.pdf --pages 2", "/odd.pdf --pages 1"])
    overflowing = "all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.id)"
    assert tab.locator("html, section:not(#runs)").evaluate_all(overflowing) == []


@pytest.mark.parametrize(
    ("messages", "headline"),
    [
        (["The file is empty"] * 2, "The file is empty"),
        (["The file is empty"] * 9 + ["The file is a picture"], "The file is …"),
        (["The file is empty", "Its pages are missing"], "For several reasons"),
    ],
)
def test_a_headline_holds_for_every_document(entry, messages, headline):
    errors = [Diagnostic(Code.NOT_A_PDF, message, Severity.FATAL) for message in messages]
    cause = Cause(errors[0])
    for error in errors:
        cause.add(entry, error)
    assert cause.headline == headline
    assert {error.message for _, error in cause.advice[0].examples()} == set(messages)


def test_an_output_of_the_first_release_has_a_report(visit, tmp_path, width):
    released = shutil.copytree(Path(__file__).parents[1] / "lake/released/lake", tmp_path / "lake")
    assert pagebeam("report", released, "-o", tmp_path / "page.html").exit_code == 0
    tab = visit(tmp_path / "page.html", width)
    expect(tab.locator("#failures summary")).to_contain_text("NOT_A_PDF 1 document")
    assert [row[:3] for row in rows(tab, "languages")] == [["not", "recorded", "3"]]
    expect(tab.locator("#tables .missing")).to_contain_text("Version 0.1.0 read 3 documents")


def test_the_latest_run_comes_first(visit, page):
    pages_and_added = [row[4:6] for row in rows(visit(page), "runs")]
    assert pages_and_added == [["0", "1"], ["5", "5"]]


def test_markup_in_a_name_stays_text(visit, page):
    tab = visit(page)
    assert MARKUP_NAME in tab.locator("#slowest .name b").all_text_contents()
    assert (tab.locator("script").count(), tab.locator("img").count()) == (1, 0)


def test_a_command_is_copied_by_keyboard_and_runs(visit, page, tmp_path):
    tab = visit(page)
    tab.locator("#failures summary").focus()
    for key in "Tab", "Tab", "Enter":
        tab.keyboard.press(key)
    expect(tab.locator(":focus")).to_have_text("Copied")
    command = tab.evaluate("navigator.clipboard.readText()")
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(["bash", "-c", command], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.stderr.startswith("fatal: NOT_A_PDF")
    assert os.listdir(tmp_path) == ["inspect.html"]


@given(st.text(" '\"\\$`;*!#\n\r\t\x1b\u202e\xa0é7a", min_size=1))
@example("/a b/plain.pdf")
def test_a_shell_reads_back_any_name(entry, name):
    command = inspect_command(replace(entry, uri=name), 4, "my job.yaml")
    assert command.isprintable()
    said = subprocess.check_output(["bash", "-c", f"pagebeam() {{ printf '%s\\0' \"$@\"; }}; {command}"])
    flags = ["--pages", "5", "--ocr", "never", "--config", "my job.yaml", "-o", "inspect.html"]
    assert said.decode().split("\0")[:-1] == ["inspect", name, *flags]


def grown(lake, folder, entry, shards):
    """A copy of the lake with 500 more documents for each shard, ever slower, and of every status and quality."""
    shutil.copytree(lake, folder)
    errors = next(held.errors for held in Ledger(str(lake)).entries() if held.status is Status.FAILED)
    for shard in range(shards):
        entries = [
            replace(
                entry,
                document_id=str(number),
                uri=f"/{number:06}.pdf",
                seconds=10.0 + number,
                status=list(Status)[number % 3],
                quality=list(Quality)[number % 4],
                errors=errors if number % 3 else [],
            )
            for number in range(500 * shard, 500 * (shard + 1))
        ]
        path = folder / DOCUMENTS / f"000001-{shard:016}.jsonl"
        path.write_bytes(msgspec.json.Encoder().encode_lines(entries))
    return str(folder)


def test_size_and_memory_do_not_grow_with_the_corpus(lake, page, entry, tmp_path):
    def measure(shards):
        output, path = grown(lake, tmp_path / str(shards), entry, shards), tmp_path / f"{shards}.html"
        tracemalloc.start()
        overview = report(output, str(path), Options())
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return overview, peak, path.stat().st_size

    (_, small_peak, small_size), (overview, peak, size) = measure(2), measure(20)
    assert peak < 1.5 * small_peak
    assert size < 1.05 * small_size
    assert overview.held.documents == 10_006
    assert [slow.document_id for slow in overview.slowest.items] == [str(9999 - rank) for rank in range(10)]
    assert {(bad.status, bad.quality) for bad in overview.worst.items} == {(Status.PARTIAL, Quality.LOW)}


def test_an_output_without_documents_has_a_report(visit, lake, tmp_path):
    shutil.rmtree(shutil.copytree(lake, tmp_path / "pruned") / DOCUMENTS)
    assert pagebeam("report", tmp_path / "pruned", "-o", tmp_path / "page.html", "-q").output == ""
    expect(visit(tmp_path / "page.html").locator("#failures")).to_contain_text("Nothing failed.")


def test_a_folder_that_is_no_output_is_refused(tmp_path):
    result = pagebeam("report", tmp_path, "-o", tmp_path / "page.html")
    assert (result.exit_code, os.listdir(tmp_path)) == (2, [])
    assert "is not an output of `pagebeam run`" in result.stderr
