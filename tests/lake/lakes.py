"""A folder of sources and an output, and what a reader of that output sees."""

import io
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from itertools import count
from pathlib import Path

import pyarrow.parquet
from reportlab.pdfgen.canvas import Canvas

from pagebeam.formats.registry import FORMATS, datasets_of
from pagebeam.lake.compaction import compact
from pagebeam.lake.delta_storage import location
from pagebeam.lake.ledger import Ledger
from pagebeam.pipeline.config import Job
from pagebeam.pipeline.local import run_job
from pagebeam.sources.storage import filesystem

PAGEBEAM = Path(sys.executable).with_name("pagebeam")
# These documents have no figures, so that format holds nothing of them. Delta has tests of its own.
ALL_FORMATS = [name for name in FORMATS if name != "delta"]
FAILED = "failed"
_seconds = count(1_700_000_000)


@cache
def pdf(mark, pages=1):
    """A document each of whose pages has the mark, which is a word."""
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    for index in range(pages):
        canvas.drawString(72, 400 + 17 * (index % 9), f"Here stands Mark{mark} for the {index} tide")
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def pagebeam(*arguments, **settings):
    return subprocess.run([PAGEBEAM, *map(str, arguments)], capture_output=True, text=True, **settings)


def has_all(now, before):
    """Whether a record has all that it had before, whatever fields it has gained at any depth."""
    if isinstance(before, dict):
        return all(has_all(now[name], value) for name, value in before.items())
    if isinstance(before, list):
        return len(now) == len(before) and all(map(has_all, now, before))
    return now == before


class Lake:
    def __init__(self, folder, bucket=None):
        self.folder = folder
        self.sources = folder / "in"
        self.sources.mkdir(parents=True)
        self.output = f"{bucket.uri}/out" if bucket else str(folder / "out")
        self.settings = {"workers": 1, "storage_options": bucket.storage_options if bucket else {}}

    def put(self, name, content, pages=1):
        """Add or change a source. `content` is a mark, or the bytes."""
        (path := self.sources / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else pdf(content, pages))
        os.utime(path, (moment := next(_seconds), moment))
        return path

    def fill(self, **marks):
        for name, mark in marks.items():
            self.put(f"{name}.pdf", mark)

    def job(self, **options):
        return Job.checked(**self.settings | {"inputs": [str(self.sources)], "output": self.output} | options)

    def run(self, **options):
        return run_job(self.job(**options)).tally

    def compact(self, retain_hours=None, **options):
        return compact(self.output, self.job(**options), retain_hours)

    def table(self, name, version=None):
        from deltalake import DeltaTable

        uri, settings = location(f"{self.output}/delta/{name}", self.job())
        return DeltaTable(uri, version, settings)

    def entries(self):
        found = list(Ledger(self.output, self.job()).entries())
        assert len({entry.document_id for entry in found}) == len(found)
        return {self._name(entry.uri): entry for entry in found}

    def files(self):
        """The bytes of each file, by its name in the output."""
        fs, root = filesystem(self.output, self.job())
        return {path.removeprefix(f"{root}/"): fs.cat_file(path) for path in fs.find(root)}

    def published(self):
        return {name: data for name, data in self.files().items() if not name.startswith("_pagebeam/")}

    def changes(self):
        rows = _rows(self.files(), "changes/")
        return [(row["change"], self._name(row["uri"])) for row in sorted(rows, key=_in_order)]

    def holds(self):
        """Each document's mark, once it is seen to be in each of its formats once, and that nothing else is there."""
        entries, files = self.entries(), self.files()
        in_logs = self._in_delta_logs()
        files = {name: data for name, data in files.items() if not name.startswith("delta/") or name in in_logs}
        assert in_logs <= files.keys()
        published = {name for name in files if not name.startswith(("_pagebeam/", "changes/"))}
        assert published == {name for entry in entries.values() for name in entry.files}
        assert all(files[name] for name in published)
        assert [name for name in files if name.startswith("_pagebeam/staging/")] == []
        texts = _texts(files, entries.values())
        marks = {}
        for name, entry in entries.items():
            seen = {
                kind: re.findall(r"Mark(\w+)", "".join(texts.pop((kind, entry.document_id), []))) for kind in FORMATS
            }
            marks[name] = seen[entry.options.formats[0]][0] if entry.page_count else FAILED
            assert seen == {
                kind: [marks[name]] * entry.page_count * (kind in entry.options.formats and kind != "figures")
                for kind in FORMATS
            }
            twin = re.findall(r"Mark(\w+)", "".join(texts.pop(("delta chunks", entry.document_id), [])))
            assert twin == seen["chunks"] * ("delta" in entry.options.formats)
            for kind in {"ndjson", "parquet", "delta"} & {*entry.options.formats}:
                assert texts.pop((f"{kind} status", entry.document_id)) == [entry.status]
        assert not texts
        assert _replayed(_rows(files, "changes/")) == {
            entry.document_id: (entry.version, entry.status, entry.stale) for entry in entries.values()
        }
        return marks

    def _in_delta_logs(self):
        folders = [dataset.folder for dataset in datasets_of(Ledger(self.output, self.job()).head.formats)]
        return {
            f"{folder}/{name}"
            for folder in folders
            if folder.startswith("delta/")
            for name in self.table(folder.removeprefix("delta/")).get_add_actions()["path"].to_pylist()
        }

    def _name(self, uri):
        return uri.removeprefix(f"{self.sources}/").removesuffix(".pdf")


def _texts(files, entries):
    texts = defaultdict(list)
    for name in (name for name in files if name.startswith("ndjson/")):
        for frame in map(json.loads, files[name].splitlines()):
            if frame["frame"] == "footer":
                texts["ndjson status", frame["document_id"]].append(frame["status"])
            texts["ndjson", frame["document_id"]] += [f"{block['text']}\n" for block in frame.get("blocks", [])]
    tables = {
        "parquet": "parquet/pages/",
        "delta": "delta/pages/",
        "chunks": "chunks/",
        "delta chunks": "delta/chunks/",
    }
    for kind, folder in tables.items():
        for row in _rows(files, folder):
            texts[kind, row["document_id"]].append(f"{row['text']}\n")
    for kind in ("parquet", "delta"):
        for row in _rows(files, f"{kind}/documents/"):
            texts[f"{kind} status", row["document_id"]].append(row["status"])
    for entry in entries:
        for name in entry.own_files:
            texts[name.partition("/")[0], entry.document_id].append(files[name].decode())
    return texts


def _rows(files, folder):
    wanted = ["document_id", "uri", "text", "status", "change", "commit_number", "source_version"]
    tables = (pyarrow.parquet.ParquetFile(io.BytesIO(files[name])) for name in files if name.startswith(folder))
    return [row for table in tables for row in table.read(wanted, use_threads=False).to_pylist()]


def _in_order(row):
    return row["commit_number"], row["uri"]


def _replayed(rows):
    held = {}
    for row in sorted(rows, key=_in_order):
        assert (row["document_id"] in held) == (row["change"] != "added")
        held[row["document_id"]] = row["source_version"], row["status"], row["change"] == "stale"
        if row["change"] == "removed":
            del held[row["document_id"]]
    return held
