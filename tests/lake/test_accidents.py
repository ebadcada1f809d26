"""No ordinary command, however careless, loses what an output holds."""

import io
import os
import shutil
import stat

import duckdb
import pikepdf
import pytest

from pagebeam.lake.ledger import Ledger
from tests.lake.lakes import pagebeam, pdf


def with_attachment(mark):
    with pikepdf.open(io.BytesIO(pdf(mark))) as document:
        document.attachments["note.txt"] = pikepdf.AttachedFileSpec(document, b"attached")
        document.save(file := io.BytesIO())
    return file.getvalue()


def column(lake, expression):
    return dict(duckdb.sql(f"SELECT uri[-5], {expression} FROM '{lake.output}/parquet/documents/*.parquet'").fetchall())


def test_an_output_remembers_every_option_that_shapes_its_rows(lake):
    shaping = {"chunk_chars": 400, "attachment_data": True, "keep_headers": True, "ocr": "never", "pages": "1"}
    lake.fill(a=with_attachment("1"))
    lake.run(formats=["parquet", "chunks"], ocr_lang="deu", chunk_overlap=50, **shaping)
    lake.fill(b=with_attachment("2"))
    assert lake.run().tried == 1
    assert len({entry.options for entry in lake.entries().values()}) == 1
    assert column(lake, "attachments[1].data") == {"a": b"attached", "b": b"attached"}

    assert pagebeam("run", lake.sources, "-o", lake.output, "--no-attachment-data").returncode == 0
    assert column(lake, "attachments[1].data") == {"a": None, "b": None}
    assert (lake.run().tried, lake.entries()["a"].options.chunk_chars) == (0, 400)
    assert lake.entries()["b"].options.chunk_overlap == 50


def test_an_output_remembers_the_limits_that_its_documents_needed(lake):
    lake.put("a.pdf", "1", pages=3)
    lake.run(max_pages=2)
    lake.put("b.pdf", "2", pages=3)
    assert list(lake.run().faults) == ["LIMIT_EXCEEDED"]
    assert lake.run(max_pages=3).ok == 2


def test_a_mass_removal_is_refused_aloud_and_new_documents_still_come(lake):
    lake.fill(a="1", **{f"disk/d{number}": "2" for number in range(21)})
    lake.run()
    shutil.rmtree(lake.sources / "disk")
    lake.fill(b="3")
    refused = pagebeam("run", lake.sources, "-o", lake.output, "--prune", "--quiet")
    assert (refused.returncode, len(lake.holds())) == (3, 23)
    assert "21 of the 22 documents" in refused.stderr
    assert "--allow-mass-removal" in refused.stderr
    assert lake.run(prune=True, allow_mass_removal=True).removed == 21


@pytest.mark.parametrize(("held", "kept", "removed"), [(30, 1, 0), (30, 10, 20), (250, 226, 24), (250, 224, 0)])
def test_a_manifest_that_was_cut_short_prunes_only_a_little(lake, held, kept, removed):
    rows = [f"{number}.pdf\n" for number in range(held)]
    (manifest := lake.sources / "list.txt").write_text("".join(rows))
    lake.run(inputs=[], manifest=manifest)
    manifest.write_text("".join(rows[:kept]))
    assert lake.run(inputs=[], manifest=manifest, prune=True).removed == removed


def test_a_removed_or_replaced_version_leaves_the_private_cache(lake):
    cache = lake.folder / "cache"
    lake.fill(a="1", b="2", c="3")
    lake.run(cache=cache)
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in cache.iterdir()} == {0o700}
    (lake.sources / "a.pdf").unlink()
    lake.fill(b="4")
    lake.run(prune=True)  # The output knows its cache.
    assert [path.parts[-3] for path in cache.rglob("*") if path.is_file()] == [lake.entries()["c"].document_id]
    lake.run(inputs=[], forget=[str(lake.sources)], cache=cache)
    assert os.listdir(cache) == []


@pytest.mark.parametrize("linearize", [False, True])
def test_a_half_copied_file_never_replaces_a_whole_one(lake, linearize):
    with pikepdf.open(io.BytesIO(pdf("2", 40))) as document:
        document.save(file := io.BytesIO(), linearize=linearize)
    lake.put("a.pdf", "1", pages=20)
    lake.run()
    for share in (0.2, 0.5, 0.8):
        lake.put("a.pdf", file.getvalue()[: int(share * len(file.getvalue()))])
        assert (lake.run().stale, lake.holds()) == (1, {"a": "1"})
    lake.put("a.pdf", "3", pages=2)
    assert (lake.run().replaced, lake.holds()) == (1, {"a": "3"})


@pytest.mark.parametrize("name", ["a.csv", "manifest.csv"])
def test_a_manifests_columns_survive_its_folder_being_an_input_too(lake, name):
    lake.fill(a="1", b="2")
    (manifest := lake.folder / name).write_text("uri,team\nin/a.pdf,red\nin/b.pdf,blue\n")
    lake.run(manifest=manifest, formats=["parquet"])
    assert column(lake, "manifest['team']") == {"a": "red", "b": "blue"}
    lake.fill(b="3")
    assert (lake.run().tried, column(lake, "manifest['team']")) == (1, {"a": "red", "b": "blue"})
    manifest.write_text("uri,team\nin/a.pdf,\nin/b.pdf,blue\n")
    assert (lake.run(manifest=manifest).tried, column(lake, "manifest['team']")) == (1, {"a": None, "b": "blue"})


def test_the_last_row_for_a_file_wins_and_the_summary_says_so(lake):
    lake.fill(a="1", b="2")
    (manifest := lake.sources / "list.csv").write_text(
        f"uri,team\na.pdf,old\n{lake.sources}/b.pdf,old\n{lake.sources}/a.pdf,new\n../in/b.pdf,new\n"
    )
    done = pagebeam("run", "--manifest", manifest, "-o", lake.output, "--format", "parquet")
    assert column(lake, "manifest['team']") == {"a": "new", "b": "new"}
    assert "2 manifest rows overridden by a later one" in done.stderr


def test_inputs_that_are_alike_once_masked_do_not_prune_each_other(lake, web):
    url = web.put("get", pdf("1"))
    assert [lake.run(inputs=[f"{url}?code={code}"], prune=True).removed for code in "AB"] == [0, 0]
    root = next(entry.root for entry in Ledger(lake.output).entries())
    assert lake.run(inputs=[], forget=[root]).removed == 1


def test_another_input_brings_back_what_forgetting_the_first_removed(lake):
    lake.fill(a="1", b="2")
    other = [str(lake.sources / "a*")]
    lake.run()
    assert lake.run(inputs=other).tried == 0
    assert lake.run(inputs=[], forget=[str(lake.sources)]).removed == 2
    assert (lake.run(inputs=other).added, lake.holds()) == (1, {"a": "1"})


@pytest.mark.parametrize("since", ["unchanged", "unreadable"])
def test_a_document_that_forgetting_spares_belongs_to_the_input_that_lists_it(lake, since):
    lake.fill(a="1", b="2")
    lake.run()
    if since == "unreadable":
        lake.fill(a=b"")
    other, files = [str(lake.sources / "*.pdf")], lake.entries()["b"].files
    assert lake.run(inputs=other, forget=[str(lake.sources)]).tried == (since == "unreadable")
    assert lake.entries()["b"].files == files
    (lake.sources / "a.pdf").unlink()
    assert (lake.run(inputs=other, prune=True).removed, lake.holds()) == (1, {"b": "2"})


def test_a_url_that_forgetting_spares_belongs_to_its_new_manifest(lake, web):
    old, new = (str(lake.put(name, web.put("a.pdf", pdf("1")).encode())) for name in ("old.txt", "new.txt"))
    lake.run(inputs=[], manifest=old)
    tally = lake.run(inputs=[], manifest=new, forget=[old])
    assert (tally.tried, tally.unchanged, [entry.root for entry in lake.entries().values()]) == (0, 1, [new])


def test_an_input_may_have_folders_with_the_names_of_formats_that_are_not_written(lake):
    lake.fill(**{"delta/a": "1", "figures/b": "2"})
    assert lake.run(output=str(lake.sources)).added == 2


def test_status_does_not_promise_the_missing_file_of_a_stale_document(lake):
    for content in "1", b"<html>":
        lake.put("a.pdf", content)
        lake.run(formats=["text"])
    os.remove(f"{lake.output}/text/a.pdf.txt")
    assert "but for 1 stale, whose sources must first be readable" in pagebeam("status", lake.output).stdout
    assert lake.run().tried == 0
    lake.fill(a="2")
    lake.run()
    assert lake.holds() == {"a": "2"}


def test_a_cache_that_is_out_of_reach_for_good_stops_no_later_run(lake, s3):
    lake.fill(a="1")
    lake.run(cache=f"{s3.uri}/cache", storage_options=s3.storage_options)
    lake.fill(a="2")
    tally = lake.run(storage_options={"s3": s3.storage_options["s3"] | {"no_such_setting": 1}})
    assert (tally.uncleaned_caches, lake.holds()) == ([f"{s3.uri}/cache"], {"a": "2"})
