"""Hostile files in one job, limits, and leaks."""

import random
import subprocess
import sys
from pathlib import Path

import msgspec
import psutil
import pytest

from benchmarks.damaged import cut, flipped, spliced
from pagebeam import Footer, Frame, Header
from tests.pdf.hostile import bomb, hostile_files, three_pages
from tests.pdf.pdfs import Result, document, extract
from tests.processes import workers

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads the kernel's accounts")


def run(folder, out, *flags):
    """The job's results by source path, and the most memory that any of its processes had, in MB."""
    pagebeam = Path(sys.executable).with_name("pagebeam")
    # Through a small process, as Linux starts a program's peak at the size of the process that ran it.
    measure = """
import resource, subprocess, sys
print(subprocess.run(sys.argv[1:]).returncode, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)"""
    job = [pagebeam, "run", folder, "-o", out, "--workers", "1", "--quiet", *flags]
    exit_code, largest_mb = map(int, subprocess.check_output([sys.executable, "-c", measure, *job]).split())
    assert exit_code == 3
    results = {}
    for text in (text for path in out.glob("ndjson/*.ndjson") for text in path.read_bytes().splitlines()):
        frame = msgspec.json.decode(text, type=Frame)
        if isinstance(frame, Header):
            header, pages = frame, []
        elif isinstance(frame, Footer):
            results[Path(header.source.uri).relative_to(folder)] = Result(header, pages, frame)
        else:
            pages.append(frame)
    return results, largest_mb


@linux
def test_each_hostile_file_ends_in_a_result_or_a_named_error(tmp_path):
    files = hostile_files()
    (folder := tmp_path / "pdfs").mkdir()
    for name, (data, _) in files.items():
        (folder / f"{name}.pdf").write_bytes(data)
    results, largest_mb = run(folder, tmp_path / "out")
    assert {path.stem: " ".join(result.verdict) for path, result in results.items()} == {
        name: verdict for name, (_, verdict) in files.items()
    }
    for result in results.values():
        lost = {error.page_index for error in result.footer.errors}
        whole = ["" if index in lost else text for index, text in enumerate(["One", "Two", "Three"])]
        assert result.texts == ([] if result.footer.status == "failed" else whole)
    assert largest_mb < 1000


@linux
def test_the_awkward_corpus_runs_in_one_job(corpus, tmp_path):
    rows = [row.split("\t") for row in (corpus / "MANIFEST.tsv").read_text(encoding="utf-8").splitlines()]
    rows = [row for row in rows if row[0].startswith("awkward/")]
    (passwords := tmp_path / "passwords.txt").write_text("\n".join({row[2] for row in rows}))
    results, _ = run(corpus / "awkward", tmp_path / "out", "--ocr", "never", "--password-file", passwords)
    assert {f"awkward/{path}": len(result.pages) for path, result in results.items()} == {
        row[0]: int(row[1]) for row in rows
    }
    faults = {error.code for result in results.values() for error in result.footer.errors if error.severity == "error"}
    assert faults == {"PORTFOLIO"}


def test_too_many_pages_are_refused(read):
    result = read(document("abc"), max_pages=2)
    assert (result.verdict, result.footer.errors[0].hint) == (("failed", "LIMIT_EXCEEDED"), "Raise --max-pages.")


@linux
def test_damaged_files_and_children_killed_in_a_page_leak_nothing(tmp_path):
    font = "<</Subtype/TrueType/BaseFont/X/FontDescriptor<</FontFile2 10 0 R>>>>"
    page = f"<</Type/Page/Parent 2 0 R/Contents 103 0 R/Resources<</Font<</F1{font}>>>>>>"
    (deadly := tmp_path / "deadly.pdf").write_bytes(three_pages({102: page, 10: bomb(megabytes=900)}))
    (good := tmp_path / "good.pdf").write_bytes(three_pages({}))
    rng = random.Random(0)

    def held_after(count):
        for number in range(count):
            if number % 400 == 0:
                assert extract(deadly, max_memory_mb=128).verdict == ("partial", "LIMIT_EXCEEDED")
            (copy := tmp_path / "copy.pdf").write_bytes(rng.choice([cut, flipped, spliced])(good.read_bytes(), rng))
            extract(copy)
        assert extract(good).verdict == ("ok",)
        children = workers()
        folders = [Path(child.environ()["TMPDIR"]) for child in children]
        files = [path.name for folder in folders for path in folder.iterdir()]
        return psutil.Process().num_fds(), sorted(child.num_fds() for child in children), files

    assert held_after(10) == held_after(1000)
