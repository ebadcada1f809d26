"""Measures how much running text a page by itself gives up, against what repetition shows in its document."""

from collections import Counter

from pagebeam.layout.page import lay_out
from pagebeam.records.page import BlockKind
from training.examples import Document, Sample

RUNNING = (BlockKind.HEADER, BlockKind.FOOTER)


def count_removed(documents: list[Document]) -> Counter[tuple[bool | None, bool]]:
    """Lines, by whether they are running text and whether they were removed."""
    counts: Counter[tuple[bool | None, bool]] = Counter()
    for sample in map(Sample, documents):
        for index, content in sample.pages.items():
            blocks = [block for block in lay_out(content, index).candidates if block.kind in RUNNING]
            removed = {word.order for block in blocks for row in block.rows for word in row.words}
            for line in sample.lines[index][1]:
                if not line.turn:
                    text = " ".join(word.text for word in line.words)
                    counts[sample.is_running(index, line, text), line.words[0].order in removed] += 1
    return counts


def report(name: str, documents: list[Document]) -> str:
    counts = count_removed(documents)
    running, body = (counts[verdict, True] + counts[verdict, False] for verdict in (True, False))
    return (
        f"{name}: removed {counts[True, True] / running:.1%} of {running:,} running lines, "
        f"and {counts[False, True] / body:.3%} of {body:,} body lines"
    )
