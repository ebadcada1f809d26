"""How a formula travels through layout: as one word, whose style holds its LaTeX."""

from pagebeam.content.items import Style

DOUBTFUL = 0.5  # The confidence of a formula whose structure could not be read.


class FormulaStyle(Style):
    """Each formula has its own, and so gets a span of its own. `latex` is None if its structure is in doubt."""

    latex: str | None = None


class DisplayStyle(FormulaStyle):
    """Of a formula that is set on lines of its own."""
