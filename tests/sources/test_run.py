"""Remote documents through `pagebeam run`."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pyarrow.parquet

from tests.books import make_book
from tests.sources.albums import make_album
from tests.sources.reading import comparable

WORKERS = 2


def run(*arguments):
    command = [Path(sys.executable).with_name("pagebeam"), "run", "--ocr", "never", "--workers", str(WORKERS)]
    finished = subprocess.run([*command, *arguments], capture_output=True, text=True)
    return finished.returncode, finished.stdout + finished.stderr


def documents(out):
    """Each document's frames, by its URI."""
    found = defaultdict(list)
    for file in out.glob("ndjson/*.ndjson"):
        for frame in map(json.loads, file.read_bytes().splitlines()):
            found[frame["document_id"]].append(frame)
    return {frames[0]["source"]["uri"]: frames for frames in found.values()}


def test_whole_documents_are_fetched_once_on_few_connections(web, tmp_path):
    (folder := tmp_path / "in").mkdir()
    pdfs = [make_album(folder / "album.pdf", 120), *(make_book(folder / f"{n}.pdf", 1, mark=n) for n in range(200))]
    urls = [web.put(pdf.name, pdf.read_bytes()) for pdf in pdfs]
    (manifest := tmp_path / "urls.txt").write_text("\n".join(urls))
    assert run("--manifest", manifest, folder, "-o", tmp_path / "out")[0] == 0
    found = documents(tmp_path / "out")
    assert [comparable(found[url]) for url in urls] == [comparable(found[str(pdf)]) for pdf in pdfs]
    assert web.sent <= 1.3 * sum(pdf.stat().st_size for pdf in pdfs)
    assert web.connections <= 6 * WORKERS
    assert len(web.log) <= len(pdfs) + 10

    web.log.clear()
    assert run("--manifest", manifest, "-o", tmp_path / "out")[0] == 0
    assert {request.method for request in web.log} == {"HEAD"}


def test_bad_sources_cost_only_themselves_and_no_secret_is_kept(web, secure_web, tmp_path, monkeypatch):
    data = make_book(tmp_path / "a.pdf", 1).read_bytes()
    good, absent, untrusted = web.put("get", data), f"{web.origin}/absent.pdf", secure_web.put("a.pdf", data)
    rows = [f"{good}?X-Amz-Signature=hunter2,tax", f"{good}?X-Amz-Signature=hunter22,tax"]
    rows += [f"{absent}?token=hunter2,legal", untrusted.replace("//", "//ann:hunter2@") + ",ops"]
    (manifest := tmp_path / "urls.csv").write_text("\n".join(["url,team", *rows]))
    web.required = {"X-Api-Key": "hunter2"}
    monkeypatch.setenv("API_KEY", "hunter2")
    (config := tmp_path / "job.yaml").write_text(
        json.dumps({"http_headers": {web.origin: {"X-Api-Key": "${API_KEY}"}}})
    )
    out = tmp_path / "out"

    status, said = run(
        "--manifest", manifest, "--config", config, "-o", out, "--format", "ndjson", "--format", "parquet"
    )

    codes = {uri: [error["code"] for error in frames[-1]["errors"]] for uri, frames in documents(out).items()}
    assert codes == {good: [], f"{absent}?token=***": ["SOURCE_NOT_FOUND"], untrusted: ["REMOTE_TLS_FAILED"]}
    assert status == 3
    table = pyarrow.parquet.read_table(out / "parquet/documents").to_pylist()
    assert ["tax" in str(row) for row in table if row["uri"] == good] == [True]
    stored = [
        str(pyarrow.parquet.read_table(file).to_pylist()) if file.suffix == ".parquet" else str(file.read_bytes())
        for file in out.rglob("*")
        if file.is_file()
    ]
    assert not any("hunter2" in text for text in [said, *stored])


def test_a_bucket_is_listed_and_the_summary_tells_what_was_left(bucket, tmp_path):
    data = make_book(tmp_path / "a.pdf", 2).read_bytes()
    uris = [bucket.put(f"in/{name}", data) for name in ["é [1].PDF", "sub/a::b #2?.pdf"]]
    bucket.put("in/notes.txt", b"text")
    (config := tmp_path / "job.yaml").write_text(json.dumps({"storage_options": bucket.storage_options}))
    inputs = [f"{bucket.uri}/in", uris[0], f"{bucket.uri}/nothing/*.pdf", tmp_path / "a.pdf"]

    _, said = run(*inputs, "--config", config, "-o", tmp_path / "out")

    found = documents(tmp_path / "out")
    local = comparable(found.pop(str(tmp_path / "a.pdf")))
    assert {uri: comparable(frames) for uri, frames in found.items()} == dict.fromkeys(uris, local)
    assert f"{bucket.uri}/nothing/*.pdf" in said
    assert "1 file" in said
