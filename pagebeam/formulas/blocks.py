"""The `latex` of a page's blocks and spans, once it is laid out and once a user has edited it."""

from pagebeam.formulas.style import DOUBTFUL
from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind, Span

_FORMULA = BlockKind.FORMULA

Typeset = set[tuple[str, str]]
"""Each LaTeX on a page, with the text that it stands for."""


def give_latex(blocks: list[Block], spans: list[Span]) -> None:
    """A formula's block gets its LaTeX, if all else in it is its number. One without any gets a low confidence."""
    for block in [block for block in blocks if block.kind is _FORMULA]:
        own = [spans[index] for index in block.spans]
        typeset = [span for span in own if span.latex]
        rest = "".join([span.text for span in own if not span.latex]).strip()
        if len(typeset) == 1 and (not rest or (rest[0] + rest[-1] == "()" and rest.count("(") == 1)):
            block.latex = typeset[0].latex
        elif not typeset:
            block.confidence = min(block.confidence, DOUBTFUL)


def typeset_texts(page: Page) -> Typeset:
    spans = {(span.latex, span.text) for span in page.spans if span.latex}
    return spans | {(block.latex, block.text) for block in page.blocks if block.latex}


def drop_stale_latex(page: Page, before: Typeset) -> None:
    """Takes the LaTeX from each formula whose text was edited, in its span, its block or its cell.

    LaTeX that the edit itself has set stays.
    """
    known = {latex for latex, _ in before}
    cells = [cell for table in page.tables for row in table.rows for cell in row.cells]
    holders: dict[int, list[str]] = {}
    for text, indices in [(each.text, each.spans) for each in page.blocks] + [
        (each.text, each.spans) for each in cells
    ]:
        for index in indices:
            holders.setdefault(index, []).append(text)
    for index, span in enumerate(page.spans):
        is_shown = index in holders and all(span.text in text for text in holders[index])
        if span.latex in known and not (is_shown and (span.latex, span.text) in before):
            span.latex = None
    for block in page.blocks:
        its_spans = {page.spans[index].latex for index in block.spans if index < len(page.spans)}
        if block.latex in known and not ((block.latex, block.text) in before and block.latex in its_spans):
            block.latex = None
