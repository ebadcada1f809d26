import glob
import os
import tempfile
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagebeam.inputs.listing import Listing
from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options
from tests.sources.reading import error_of, opened

NAMES = ["a b.pdf", "résumé.PDF", "x[1].pdf", "x1.pdf", "no#1.pdf", "why?.pdf", "a::b.pdf", "sub [2]/deep/c%20.pdf"]


def make(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(os.fsencode(name))


def listed(address):
    return sorted(Listing(str(address), Options()), key=lambda source: source.path)


def paths(address):
    return [source.path for source in listed(address)]


def test_a_folder_gives_its_pdfs_and_counts_the_rest(tmp_path):
    make(tmp_path, [*NAMES, "notes.txt", "._a b.pdf", "folder.pdf/readme"])
    listing = Listing(f"{tmp_path}/", Options())
    sources = list(listing)
    assert sorted(source.path for source in sources) == sorted(NAMES)
    assert (listing.matched, listing.skipped, listing.complete) == (len(NAMES), 3, True)
    for source in sources:
        with opened(source) as listed_reader, opened(source.address) as reader:
            assert listed_reader.read(0, 99) == source.path.encode()
            assert (reader.source.size, reader.source.version) == (source.size, source.version)
        assert source.root == listing.root == str(tmp_path)


def test_a_name_that_exists_is_no_glob(tmp_path):
    make(tmp_path, [*NAMES, "whys.pdf", "download"])
    for name in [*NAMES, "download"]:
        assert [source.address for source in listed(tmp_path / name)] == [str(tmp_path / name)]
    assert paths(tmp_path / "sub [2]/*/*.pdf") == ["deep/c%20.pdf"]


def test_globs(tmp_path):
    make(tmp_path, ["a.pdf", "b.PDF", "c.bin", ".DS_Store", "2020/d.pdf", "2020/e.txt", "2021/x/f.pdf"])
    assert paths(tmp_path / "*.pdf") == ["a.pdf", "b.PDF"]
    assert paths(tmp_path / "*") == ["2020/d.pdf", "2021/x/f.pdf", "a.pdf", "b.PDF", "c.bin"]
    assert paths(tmp_path / "2020/**") == ["d.pdf", "e.txt"]
    assert paths(tmp_path / "**.pdf") == paths(tmp_path / "**/*.pdf") == paths(tmp_path)


@given(st.lists(st.sampled_from(["*", "**", "a", "b*", "?", "[ab]"]), max_size=3), st.sampled_from(["*.x", "a.?"]))
def test_globs_match_as_pythons_do(folders, name):
    with tempfile.TemporaryDirectory() as base:
        make(Path(base), ["a.x", "a/a.x", "a/b/b.x", "bb/a/a.y", "a/a/b/a.x", ".h/a.x", "b/.a.x"])
        pattern = os.path.join(base, *folders, name)
        assert [one.address for one in listed(pattern)] == sorted(set(glob.glob(pattern, recursive=True)))


@pytest.mark.parametrize("name", ["absent", "absent.pdf", "absent/*.pdf", "*.tiff", "a.pdf/*"])
def test_an_input_may_match_nothing(tmp_path, name):
    make(tmp_path, ["a.pdf"])
    listing = Listing(str(tmp_path / name), Options())
    assert (list(listing), listing.matched, listing.problems) == ([], 0, [])


def test_a_folder_that_cannot_be_read_leaves_the_listing_incomplete(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):  # Permissions do not bind root.
        if "locked" in str(path):
            raise PermissionError(13, "Permission denied")
        return real(path)

    make(tmp_path, ["a.pdf", "locked/b.pdf", "open/c.pdf"])
    monkeypatch.setattr(os, "scandir", scandir)
    listing = Listing(str(tmp_path), Options())
    assert sorted(source.path for source in listing) == ["a.pdf", "open/c.pdf"]
    assert (listing.complete, listing.problems) == (False, [f"{tmp_path}/locked/: Permission denied"])


def test_links_are_followed_but_not_in_circles(tmp_path):
    make(tmp_path, ["in/a.pdf", "elsewhere/b.pdf"])
    (tmp_path / "in/linked").symlink_to("../elsewhere")
    (tmp_path / "in/circle").symlink_to(".")
    (tmp_path / "in/broken.pdf").symlink_to("absent")
    assert paths(tmp_path / "in") == ["a.pdf", "broken.pdf", "linked/b.pdf"]
    assert error_of(listed(tmp_path / "in")[1]).code is Code.SOURCE_NOT_FOUND


def test_a_name_that_is_not_utf8_is_stored_as_text_and_still_read(tmp_path):
    make(tmp_path, [os.fsdecode(b"caf\xe9.pdf")])
    (source,) = listed(tmp_path)
    assert (source.uri, source.path) == (f"file://{tmp_path}/caf%E9.pdf", "caf\ufffd.pdf")
    with opened(source) as reader:
        assert reader.read(0, 99) == b"caf\xe9.pdf"


def test_a_file_named_twice_is_one_document(tmp_path, monkeypatch):
    make(tmp_path, ["in/a b.pdf"])
    monkeypatch.chdir(tmp_path)
    inputs = ["in", "./in/../in/a b.pdf", "in/*.pdf", (tmp_path / "in/a b.pdf").as_uri()]
    sources = [source for address in inputs for source in listed(address)]
    assert [source.document_id for source in sources] == [sources[0].document_id] * 4


def test_a_local_file_that_changes_is_noticed(tmp_path):
    make(tmp_path, ["a.pdf"])
    with opened(str(tmp_path / "a.pdf")) as reader:
        reader.check()
        (tmp_path / "a.pdf").write_bytes(b"another version")
        with pytest.raises(ExtractionError, match="SOURCE_CHANGED"):
            reader.check()
    assert error_of(reader.source).code is Code.SOURCE_CHANGED


def test_a_pipe_is_not_waited_on(tmp_path):
    os.mkfifo(tmp_path / "a.pdf")
    assert "pipe" in error_of(*listed(tmp_path)).message


@pytest.mark.parametrize("pattern", ["", "**/*"])
def test_an_output_inside_the_input_is_not_seen_but_for_its_pdfs(tmp_path, pattern):
    make(tmp_path, ["a.pdf", "lake/ndjson/1.ndjson", "lake/ndjson/stray.pdf"])
    listing = Listing(f"{tmp_path}/{pattern}", Options(), ignoring=(f"{tmp_path}/lake/ndjson/",))
    assert sorted(source.path for source in listing) == ["a.pdf", "lake/ndjson/stray.pdf"]
    assert listing.skipped == 0


@pytest.mark.parametrize("pattern", ["", "*", "**/*.pdf"])
@pytest.mark.parametrize("backwards", [False, True])
def test_a_file_that_links_also_lead_to_is_listed_once(tmp_path, monkeypatch, backwards, pattern):
    def scandir(path, real=os.scandir):
        return nullcontext(sorted(real(path), key=lambda entry: entry.name, reverse=backwards))

    make(tmp_path, ["in/2030/a.pdf", "in/2030/may/b.pdf", "in/2030/blob", "out/c.pdf", "out/sub/d.pdf", "e.pdf"])
    links = {"latest": "2030", "0": "2030/may", "new.pdf": "2030/a.pdf", "blob.pdf": "2030/blob", "x": "../out"}
    links |= {"y": "../out", "z": "../out/sub", "c.pdf": "../out/c.pdf", "e1.pdf": "../e.pdf", "e2.pdf": "../e.pdf"}
    for name, target in links.items():
        (tmp_path / "in" / name).symlink_to(target)
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        found = paths(tmp_path / "in" / pattern)
    assert found == ["2030/a.pdf", "2030/may/b.pdf", "blob.pdf", "e1.pdf", "x/c.pdf", "x/sub/d.pdf"]


def test_a_link_is_followed_to_a_folder_that_the_glob_leaves_out(tmp_path):
    make(tmp_path, ["2030/a.pdf"])
    (tmp_path / "latest").symlink_to("2030")
    assert paths(tmp_path / "l*/*.pdf") == ["latest/a.pdf"]
