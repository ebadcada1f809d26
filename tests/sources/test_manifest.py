import datetime
import json

import pyarrow
import pyarrow.parquet
import pytest

from pagebeam.inputs.listing import Listing
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options

ROWS = [("s3://b/é 1.pdf", {"team": "tax, EU", "year": "2020"}), ("https://h.test/get?id=7", {"year": "2021"})]
CLEAN = 'team,uri,year\n"tax, EU",s3://b/é 1.pdf,2020\n,https://h.test/get?id=7,2021\n'


def rows(address, options=None):
    listing = Listing(str(address), options or Options(), manifest=True)
    return [(source.address, source.extra) for source in listing]


def saved(folder, text, name="list.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("uri", " URL "),
        "Reports to load\n\n" + CLEAN + ",,\n\n" + "team,uri,year",
        "sep=;\nteam;uri;year;\ntax, EU;s3://b/é 1.pdf;2020;\n;https://h.test/get?id=7;2021",
        "team\turi\tyear\ntax, EU\ts3://b/é 1.pdf\t2020\n\thttps://h.test/get?id=7\t2021\n",
    ],
)
def test_a_table_as_people_save_it(tmp_path, text, encoding):
    assert rows(saved(tmp_path, text, encoding=encoding)) == ROWS


@pytest.mark.parametrize("header", ["", "uri\n", "# for March\n"])
def test_a_list(tmp_path, header):
    text = header + 'https://h.test/a,b;c.pdf \r\n\r\n  /data/#1, x.pdf\n"/data/two words"\n# /data/old.pdf\n'
    expected = ["https://h.test/a,b;c.pdf", "/data/#1, x.pdf", "/data/two words"]
    assert rows(saved(tmp_path, text, "list.txt")) == [(address, {}) for address in expected]


def test_rows_are_numbered_in_the_files_order(tmp_path):
    listing = Listing(str(saved(tmp_path, "uri\n/b.pdf\n/a.pdf\n/b.pdf\n")), Options(), manifest=True)
    assert [(source.row, source.address) for source in listing] == [(1, "/b.pdf"), (2, "/a.pdf"), (3, "/b.pdf")]


def test_parquet_columns_become_text(tmp_path):
    columns = {"url": ["/a.pdf", None], "n": [7, 8], "day": [datetime.date(2020, 1, 2), None], "tags": [["é"], []]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "list")
    assert rows(tmp_path / "list") == [("/a.pdf", {"n": "7", "day": "2020-01-02", "tags": '["é"]'})]


def test_relative_paths_start_beside_the_manifest_or_else_in_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "lists").mkdir()
    (tmp_path / "here.pdf").touch()
    monkeypatch.chdir(tmp_path)
    manifest = saved(tmp_path / "lists", "./x/a.pdf\nhere.pdf\n../up/b.pdf\n", "list.txt")
    found = [(source.address, source.path) for source in Listing(str(manifest), Options(), manifest=True)]
    expected = [("lists/x/a.pdf", "x/a.pdf"), ("here.pdf", "here.pdf"), ("up/b.pdf", "b.pdf")]
    assert found == [(str(tmp_path / address), path) for address, path in expected]


def test_remote_manifests(web, s3):
    assert rows(web.put("lists/all.txt", b"../a.pdf")) == [(f"{web.origin}/a.pdf", {})]
    assert rows(s3.put("lists/all.txt", b"../a.pdf"), s3.options) == [(f"{s3.uri}/a.pdf", {})]


def test_other_columns_keep_no_secret(tmp_path):
    manifest = saved(tmp_path, "uri,url\n/a.pdf,https://h.test/a.pdf?X-Amz-Signature=hunter2\n")
    assert rows(manifest) == [("/a.pdf", {"url": "https://h.test/a.pdf"})]


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("path,year\n/a.pdf,2020\n", "utf-8", "no column called uri or url"),
        ("path\n/a.pdf\n", "utf-8", "no column called uri or url"),
        ("uri,year\n/a, b.pdf,2020\n", "utf-8", "row 1 has more cells"),
        ('uri,title\n/a.pdf,"open\n/b.pdf,x\n', "utf-8", "unexpected end of data"),
        ("uri,a,a\n/a.pdf,1,2\n", "utf-8", "same name"),
        (CLEAN, "cp1252", "save it as UTF-8"),
        ("%PDF-1.7\n", "utf-8", "it is a PDF"),
    ],
)
def test_a_wrong_manifest_is_refused_with_its_cause(tmp_path, text, encoding, cause):
    with pytest.raises(UsageError, match=cause):
        rows(saved(tmp_path, text, encoding=encoding))


def test_an_absent_manifest(tmp_path):
    with pytest.raises(UsageError, match=r"absent\.csv cannot be read\. There is no such file"):
        rows(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    "row",
    [
        "h.test/a.pdf?token=hunter2",
        "h.test/get?sig=hunter2&file=a.pdf",
        "intranet/get?id=7&api_key=hunter2",
        "//h.test/a.pdf?X-Amz-Signature=hunter2",
        "https:/h.test/a.pdf?token=hunter2",
        "ann:hunter2@h.test/a.pdf",
    ],
)
def test_a_url_that_lacks_its_scheme_keeps_its_secrets(tmp_path, row):
    manifest = saved(tmp_path, f"uri,mirror\n{row},{row}\n")
    (source,) = Listing(str(manifest), Options(), manifest=True)
    assert "***" in source.uri
    assert "hunter2" not in str([source.uri, source.path, source.extra])


@pytest.mark.parametrize(
    "footer",
    ["Total,2", "TOTAL:,2", "Grand Total,", "Total: 2 files,", "2,Total", "(2 rows),", "-----,--", "Summe,2", "```"],
)
def test_a_footer_is_no_address(tmp_path, footer):
    manifest = saved(tmp_path, f"uri,n\ntotal.pdf,1\n17,1\n{footer}\n")
    assert [address for address, _ in rows(manifest)] == [str(tmp_path / "total.pdf"), str(tmp_path / "17")]


def test_a_file_may_be_named_like_a_footer(tmp_path):
    manifest = saved(tmp_path, "Total\n", "list.txt")
    assert rows(manifest) == []
    (tmp_path / "Total").touch()
    assert rows(manifest) == [(str(tmp_path / "Total"), {})]


@pytest.mark.parametrize("text", ["My list\na.pdf\nurl\nz.pdf\n", "My list,\na.pdf,red\nurl,team\nz.pdf,blue\n"])
def test_rows_that_sorting_put_above_the_header_are_kept(tmp_path, text):
    (tmp_path / "list.csv").write_text(text)
    assert [source.path for source in Listing(str(tmp_path / "list.csv"), Options(), manifest=True)] == [
        "a.pdf",
        "z.pdf",
    ]


OBJECTS = [{"uri": address} | extra for address, extra in ROWS]
JSON_LINES = "\n".join(map(json.dumps, OBJECTS))


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(OBJECTS),
        json.dumps(OBJECTS, indent=2),
        "// exported on Monday\n# by hand\n" + JSON_LINES,
        f"```json\n{JSON_LINES}\n```\n",
        '{"year": 2019}\n' + JSON_LINES,  # Spark leaves out a key whose value is null.
    ],
)
def test_json_as_people_save_it(tmp_path, text):
    assert rows(saved(tmp_path, text, "list.json")) == ROWS


def test_a_json_array_of_addresses(tmp_path):
    assert rows(saved(tmp_path, '[\n  "/a.pdf",\n  "/b.pdf"\n]', "list.json")) == [("/a.pdf", {}), ("/b.pdf", {})]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (JSON_LINES + '\n\n{"uri": "/c.pdf",}', "line 4 is not JSON"),
        ('{"link": "/a.pdf"}\n{"year": 2020}', "no column called uri or url, only link, year"),
        ('[{"uri": "/a.pdf"}, 7]', "row 2 is neither"),
    ],
)
def test_wrong_json_is_explained(tmp_path, text, cause):
    with pytest.raises(UsageError, match=cause):
        rows(saved(tmp_path, text, "list.json"))
