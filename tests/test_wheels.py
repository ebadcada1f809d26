"""The wheel on the Pythons that pyproject.toml names, installed outside the checkout. `make test-wheels` runs these."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pyarrow.parquet
import pytest

from tests.sources.containers import pack

pytestmark = pytest.mark.wheels
ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYTHONS = re.findall(r"Python :: (3\.\d+)", " ".join(PROJECT["classifiers"]))
FORMATS = [f"--format={name}" for name in ("ndjson", "parquet", "markdown", "text", "chunks")]
CHECKOUT = Path(sys.executable).with_name("pagebeam")
IMPORT_ALL = """
import importlib, pkgutil, pagebeam
for module in pkgutil.walk_packages(pagebeam.__path__, "pagebeam."):
    if not any(extra in module.name for extra in ("dataflow", "delta", "ppocr")):
        importlib.import_module(module.name)
"""


@pytest.fixture(autouse=True)
def bytecode(monkeypatch):
    """Without it, each process would compile the new environment's Beam again."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def install(folder, *choices):
    subprocess.run([ROOT / "scripts/install-wheel", folder / "env", *choices], check=True)
    subprocess.run([folder / "env/bin/python", "-c", IMPORT_ALL], cwd=folder, check=True)  # Also what few jobs need.
    return folder / "env/bin/pagebeam"


def call(folder, *command):
    finished = subprocess.run([*command, "--quiet"], cwd=folder, capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")


def written(program, folder, *arguments):
    """What a job wrote of its documents' pages."""
    folder.mkdir()
    call(folder, program, "run", *arguments, *FORMATS, "--workers=1", "--output=lake")
    lake = folder / "lake"
    lines = [line for file in lake.glob("ndjson/*") for line in file.read_text().splitlines()]
    rows = {
        table: sorted(map(str, pyarrow.parquet.read_table(lake / table).to_pylist()))
        for table in ("parquet/pages", "parquet/cells", "chunks")
    }
    markdown = {file.name: file.read_text() for file in lake.rglob("*.md")}
    assert "| Island loop |" in markdown["table.pdf.md"]
    return sorted(lines), rows, markdown


@pytest.fixture(scope="module")
def job(samples, tmp_path_factory):
    """The inputs of a job with native pages, a scan and containers, and what the checkout makes of them."""
    folder = tmp_path_factory.mktemp("job")
    members = [("member.pdf", (samples / "table.pdf").read_bytes())]
    inputs = [samples, *(pack(folder / name, members) for name in ("a.zip", "b.tar.zst", "c.warc.gz", "d.parquet"))]
    return inputs, written(CHECKOUT, folder / "checkout", *inputs)


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("python", "dependencies"),
    [
        pytest.param(PYTHONS[-1], "pinned", id="short-newest"),
        pytest.param(PYTHONS[0], "oldest", id="short-oldest"),
        *((python, "pinned") for python in PYTHONS[:-1]),
    ],
)
def test_a_job_writes_what_it_does_in_the_checkout(python, dependencies, job, samples, web, tmp_path):
    program, (inputs, expected) = install(tmp_path, python, dependencies), job
    assert written(program, tmp_path / "job", *inputs) == expected
    call(tmp_path, program, "report", "job/lake", "--output=report.html")
    address = web.put("table.pdf", (samples / "table.pdf").read_bytes())
    call(tmp_path, program, "inspect", address, "--workers=1", "--output=inspect.html")
    assert "Island loop" in (tmp_path / "inspect.html").read_text()


@pytest.mark.timeout(900)
@pytest.mark.parametrize(("python", "dependencies"), [(PYTHONS[0], "oldest"), (PYTHONS[-1], "pinned")])
def test_the_extras_work(python, dependencies, samples, s3, gcs, tmp_path):
    from deltalake import DeltaTable
    from tokenizers import Tokenizer

    program = install(tmp_path, python, dependencies, "--all-extras")
    Tokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2").save(str(tmp_path / "tokenizer.json"))
    options = {
        "inputs": [
            bucket.put(name, (samples / name).read_bytes()) for bucket, name in [(s3, "table.pdf"), (gcs, "scan.pdf")]
        ],
        "storage_options": s3.storage_options | gcs.storage_options,
        "ocr_engine": "ppocr",
        "ocr_models": str(ROOT / ".venv/models"),
        "chunk_tokens": 64,
        "chunk_tokenizer": str(tmp_path / "tokenizer.json"),
    }
    (config := tmp_path / "job.yaml").write_text(json.dumps(options))
    found, expected = (
        written(each, tmp_path / name, "--config", config, "--format=delta")
        for each, name in [(program, "wheel"), (CHECKOUT, "checkout")]
    )
    assert found[2] == expected[2]
    assert "east breakwater" in found[2]["scan.pdf.md"]
    assert DeltaTable(tmp_path / "wheel/lake/delta/documents").count() == 2
