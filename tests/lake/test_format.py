"""Outputs of format version 1 exist, so these lines must stay readable. Add fields; never edit the ones here."""

import json
from pathlib import Path

import msgspec

from pagebeam.lake.ledger import Ledger
from pagebeam.sources.source import source_at
from tests.lake.lakes import has_all

OPTIONS = """{"pages": null, "ocr": "auto", "ocr_lang": "eng", "keep_headers": false, "attachment_data": false,
  "chunk_chars": null, "formats": ["ndjson"]}"""
ERROR = '{"code": "PASSWORD_REQUIRED", "message": "The file needs a password", "severity": "fatal"}'
ENTRY = f"""{{"version": "a", "size": 9, "columns": "", "options": {OPTIONS}, "status": "ok", "errors": [],
  "error_count": 0, "retries": 0, "lacked": {{}}, "document_id": "64d3dd4999fd9bf0399c683c800f6540",
  "uri": "s3://reports/2029/annual.pdf", "root": "s3://reports", "path": "2029/annual.pdf", "page_count": 1,
  "page_types": {{"text": 1}}, "quality": "high", "seconds": 0.5, "files": ["ndjson/000001-0123456789abcdef.ndjson"],
  "run_id": "first", "time": "2030-01-01T02:00:00Z", "stale": true,
  "attempt": {{"version": "b", "size": 8, "columns": "", "options": {OPTIONS}, "status": "failed", "errors": [{ERROR}],
    "error_count": 1, "retries": 0, "lacked": {{"passwords": ""}}}}}}"""
RUN = """{"run_id": "second", "pagebeam_version": "0.1.0", "started": "2030-01-02T02:00:00Z", "seconds": 1.5,
  "finished": true, "tally": {"listed": 1, "planned": {"changed": 1}, "failed": 1, "stale": 1}}"""
PATCH = "_pagebeam/staging/0000000002-second/fedcba9876543210"
SHARD = "_pagebeam/documents/000002-fedcba9876543210.jsonl"
INTERRUPTED_OUTPUT = {
    "_pagebeam/commits/0000000002/commit.json": f"""{{"format_version": 1, "number": 2, "run_id": "second",
      "options": {OPTIONS}, "patches": ["{PATCH}"], "run": {RUN}}}""",
    "_pagebeam/runs/second.jsonl": RUN,
    f"{PATCH}/moves.json": f'{{"add": ["{SHARD}"], "remove": []}}',
    f"{PATCH}/{SHARD}": ENTRY,
}


def test_a_ledger_of_version_1_is_read_whole(tmp_path):
    for name, text in INTERRUPTED_OUTPUT.items():
        (path := Path(tmp_path, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(json.loads(text)))
    ledger = Ledger(str(tmp_path))
    [entry], [run] = ledger.entries(), ledger.recent_runs(5)
    assert has_all(json.loads(msgspec.json.encode(entry)), json.loads(ENTRY))
    assert entry.document_id == source_at(entry.uri).document_id
    assert (run, run.tally.planned, run.tally.stale) == (ledger.head.run, {"changed": 1}, 1)
