"""Containers through the commands and the transforms."""

import json
import os
import tarfile

import apache_beam as beam
import pyarrow.parquet
import pytest
from apache_beam.testing.util import assert_that, equal_to

import pagebeam
from pagebeam.transforms import ReadPdfs, extract
from tests.books import make_book, text_of
from tests.sources.containers import DATE, SITE, pack, warc_record
from tests.sources.reading import comparable
from tests.sources.test_run import documents, run

SUFFIXES = ["zip", "tar.gz", "warc.gz", "parquet"]


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    return [make_book(folder / f"{pages}.pdf", pages) for pages in (1, 2, 40)]


def files_of(books):
    return [(book.name, book.read_bytes()) for book in books]


def test_a_run_equals_loose_files_and_the_next_does_only_what_changed(books, web, tmp_path):
    (folder := tmp_path / "in").mkdir()
    paths = [pack(folder / f"all.{suffix}", files_of(books)) for suffix in SUFFIXES]
    urls = [web.put(path.name, path.read_bytes()) for path in paths]
    out = tmp_path / "out"
    job = [f"{folder}/*", *urls, books[0].parent, "-o", out, "--prune", "--format", "ndjson", "--format", "parquet"]

    assert run(*job)[0] == 0
    found = documents(out)
    loose = sorted(json.dumps(comparable(found[str(book)])) for book in books)
    for container in [*paths, *urls]:
        members = [frames for uri, frames in found.items() if uri.startswith(f"{container}!/")]
        assert sorted(json.dumps(comparable(frames)) for frames in members) == loose
    assert web.sent <= 1.3 * sum(path.stat().st_size for path in paths)
    columns = {row["uri"]: row["manifest"] for row in pyarrow.parquet.read_table(out / "parquet/documents").to_pylist()}
    assert dict(columns[f"{paths[2]}!/0"]) == {"warc_url": f"{SITE}/1.pdf", "warc_date": DATE}

    web.log.clear()
    assert "27 unchanged" in run(*job)[1]
    assert [request.method for request in web.log] == ["HEAD"] * len(urls)

    pack(paths[1], [("1.pdf", books[1].read_bytes()), *files_of(books[2:])])
    assert "1 replaced, 1 removed, 25 unchanged" in run(*job)[1]

    os.truncate(paths[0], 100)
    status, said = run(*job)
    assert (status, len(documents(out))) == (3, 26)
    assert f"not pruned: {paths[0]}: " in said


def test_a_folder_of_containers_says_what_it_passed_over(books, tmp_path):
    path = pack(tmp_path / "all.zip", files_of(books))
    status, said = run(tmp_path, "-o", tmp_path / "out")
    assert status == 2 and str(path) in said


def test_extract_takes_a_member_and_never_a_whole_warc(books, tmp_path):
    path = pack(tmp_path / "all.tar.gz", files_of(books))
    _, *pages, footer = pagebeam.extract(f"{path}!/40.pdf", ocr="never")
    assert (len(pages), footer.status, "Leaf39" in text_of(pages[-1])) == (40, "ok", True)
    *_, footer = pagebeam.extract(pack(tmp_path / "all.warc", files_of(books)), ocr="never")
    assert [error.code for error in footer.errors] == ["NOT_A_PDF"]


@pytest.mark.parametrize("kept", [20, -10])
def test_a_truncated_record_says_so_whether_or_not_it_opens(books, tmp_path, kept):
    record = warc_record("a.pdf", books[1].read_bytes()[:kept], warc={"WARC-Truncated": "length"})
    (path := tmp_path / "a.warc.gz").write_bytes(record)
    *_, footer = pagebeam.extract(f"{path}!/0", ocr="never")
    assert footer.status != "ok"
    assert any("crawler truncated" in error.message for error in footer.errors)


@pytest.mark.parametrize("as_on_a_cluster", [False, True])
def test_the_transforms_read_containers_and_leave_nothing_unpacked(books, tmp_path, monkeypatch, as_on_a_cluster):
    monkeypatch.setattr(extract, "runs_here", lambda _: not as_on_a_cluster)
    for suffix in SUFFIXES:
        pack(tmp_path / f"all.{suffix}", files_of(books))
    with beam.Pipeline("FnApiRunner") as pipeline:
        found = pipeline | ReadPdfs(tmp_path / "all.*", spool=str(tmp_path / "spool"), ocr="never", workers=1)
        counts = found | beam.Map(lambda each: (each.status, each.page_count, extract.unpacked.path_of(each.source)))
        left = counts | beam.MapTuple(lambda status, pages, path: (status, pages, os.path.exists(path)))
        assert_that(left, equal_to([("ok", pages, False) for pages in (1, 2, 40)] * len(SUFFIXES)))
    assert len(list(tmp_path.glob("spool/members-*"))) == 2 * as_on_a_cluster


@pytest.mark.parametrize("target", ["a.pdf", "blob"])
def test_links_in_a_tar_archive_are_counted(tmp_path, target):
    (folder := tmp_path / "in").mkdir()
    make_book(folder / target, 1)
    (folder / "soft.pdf").symlink_to(target)
    (folder / "hard.pdf").hardlink_to(folder / target)
    with tarfile.open(tmp_path / "in.tar", "w") as archive:
        archive.add(folder, "in")
    assert "2 links in tar archives not followed" in run(tmp_path / "in.tar", "-o", tmp_path / "out", "--dry-run")[1]
