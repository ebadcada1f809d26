"""The docs' commands and snippets run, and their tables name every option and code."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pagebeam import Code
from pagebeam.pipeline.config import Job

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(<!-- not run -->\s*)?^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
INTERPRETERS = {"python": [sys.executable, "-c"], "sh": ["bash", "-e", "-c"]}


def snippets(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, code) for not_run, language, code in blocks if language in INTERPRETERS and not not_run]


@pytest.mark.parametrize("page", [page for page in PAGES if snippets(page)], ids=lambda page: page.name)
def test_snippets_run_in_order(page, samples, tmp_path):
    shutil.copytree(samples, tmp_path / "pdfs")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in snippets(page):
        command = [*INTERPRETERS[language], code]
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, f"{code}\n{result.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_code_is_in_the_table():
    documented = re.findall(r"^\| `([A-Z_]+)`", (ROOT / "docs/diagnostics.md").read_text(), re.MULTILINE)
    assert sorted(documented) == sorted(Code)


def test_every_option_is_in_the_tables():
    documented = re.findall(r"^\| `([a-z_]+)`", (ROOT / "docs/options.md").read_text(), re.MULTILINE)
    assert sorted(documented) == sorted({*Job.__struct_fields__} - {"given"})
