"""The docs' commands and snippets run, and their tables name every option and code."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from reportlab.platypus import Table

from pagebeam import Code
from pagebeam.pipeline.config import Job
from samples.make import typeset
from tests.sources.containers import SITE, pack

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RECIPES = ROOT / "docs/recipes.md"
BLOCK = re.compile(r"(<!-- not run -->\s*)?^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
INTERPRETERS = {"python": [sys.executable, "-c"], "sh": ["bash", "-e", "-c"]}


def snippets(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, code) for not_run, language, code in blocks if language in INTERPRETERS and not not_run]


def run_snippets(page, folder):
    """What they print."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = ""
    for language, code in snippets(page):
        command = [*INTERPRETERS[language], code]
        result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, f"{code}\n{result.stderr}"
        printed += result.stdout
    return printed


@pytest.mark.parametrize(
    "page", [page for page in PAGES if snippets(page) and page != RECIPES], ids=lambda page: page.name
)
def test_snippets_run_in_order(page, samples, tmp_path):
    shutil.copytree(samples, tmp_path / "pdfs")
    run_snippets(page, tmp_path)


def test_recipes_give_the_right_answers(samples, tmp_path):
    shutil.copytree(samples, tmp_path / "pdfs")
    rows = [
        ["Item", "Quantity", "Price", "Amount"],
        ["Rope", "2", "$10.25", "$20.50"],
        ["Anchor", "1", "$1,100.00", "$1,100.00"],
        ["Subtotal", "3", "", "$1,120.50"],
        ["Tax", "", "", "$112.05"],
        ["", "", "Total", "$1,232.55"],
    ]
    invoice = Table(rows, colWidths=90, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")])
    (tmp_path / "pdfs/invoice.pdf").write_bytes(typeset([invoice], "Invoice"))
    article, table = ((samples / name).read_bytes() for name in ("article.pdf", "table.pdf"))
    pack(tmp_path / "crawl.warc.gz", [("mirror", article + b"% copy\n"), ("ferries", table), ("gauges", article)])

    assert "invoice.pdf', 2, Decimal('1120.50'), '$')]" in run_snippets(RECIPES, tmp_path)
    corpus = map(json.loads, (tmp_path / "corpus.jsonl").read_text().splitlines())
    titles = sorted((row["url"], row["markdown"].splitlines()[0]) for row in corpus)
    assert titles == [(f"{SITE}/ferries", "# Ferry accounts"), (f"{SITE}/gauges", "# Tide gauges in a cold harbour")]


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", prose(page))):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_every_code_is_in_the_table():
    documented = re.findall(r"^\| `([A-Z_]+)`", (ROOT / "docs/diagnostics.md").read_text(), re.MULTILINE)
    assert sorted(documented) == sorted(Code)


def test_every_option_is_in_the_tables():
    documented = re.findall(r"^\| `([a-z_]+)`", (ROOT / "docs/options.md").read_text(), re.MULTILINE)
    assert sorted(documented) == sorted({*Job.__struct_fields__} - {"given"})
