"""Model-labelled headings and running text on pages of the corpus that have no other truth, or an uneven one.

Each line of labels.tsv is a file, a page's index, a kind, and then the blocks that are of that kind and those that are
not. A block is given by where its first line starts, as x,baseline in points.
"""

from functools import cache
from pathlib import Path

from pagebeam.layout.blocks import BlockCandidate
from pagebeam.records.page import BlockKind

LABELS = Path(__file__).with_name("labels.tsv")


@cache
def _lines() -> list[list[str]]:
    return [line.split("\t") for line in LABELS.read_text(encoding="utf-8").splitlines()]


def files() -> list[str]:
    """Their paths in the corpus."""
    return sorted({line[0] for line in _lines()})


def place(block: BlockCandidate) -> str:
    return f"{block.rows[0].x0:.0f},{block.rows[0].baseline:.0f}"


def verdict(pdf: Path, page: int, block: BlockCandidate, kind: BlockKind) -> bool | None:
    """None for a block without a label."""
    right, wrong = _of_file(pdf).get((page, kind), ((), ()))
    return True if place(block) in right else False if place(block) in wrong else None


@cache
def _of_file(pdf: Path) -> dict[tuple[int, str], tuple[list[str], list[str]]]:
    path = pdf.as_posix()
    return {
        (int(page), kind): (right.split(), wrong.split())
        for name, page, kind, right, wrong in _lines()
        if path.endswith(f"/{name}")
    }
