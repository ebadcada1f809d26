"""The parts of a formula: a symbol, a run of letters, or a structure that has been built from others."""

from collections.abc import Sequence
from enum import IntEnum, auto

from pagebeam.content.glyphs import Glyph
from pagebeam.content.items import Shape

AXIS = 0.25  # In ems: how far above the baseline a fraction's bar, a minus and a delimiter's middle lie.
SMALLER = 0.88  # A script's size is under this share of its base's.


class Kind(IntEnum):
    WORD = auto()  # Letters in a text font.
    FUNCTION = auto()
    OPERAND = auto()
    RELATION = auto()
    OPERATOR = auto()
    LARGE_OPERATOR = auto()
    OPENING = auto()
    CLOSING = auto()
    BAR = auto()
    PUNCTUATION = auto()
    ACCENT = auto()
    FOREIGN = auto()  # A quotation mark, a currency sign or the like, or a glyph that nobody could name.


class Evidence(IntEnum):
    """How surely a node is mathematics."""

    NONE = 0
    WEAK = 1  # An italic, bold or Greek letter of a text font.
    STRONG = 2  # A letter of a maths font, or a structure that only formulas have.


class Node:
    """`text` is its linear form. Its box is on the displayed page, with y downwards, and is as high as its ink."""

    latex = ""
    evidence = Evidence.NONE
    in_maths_font = False
    is_stretched = False  # Centred on the axis, so that its size and baseline say little.
    is_compound = False  # Its text needs brackets to serve as a base or a factor.
    is_doubtful = False
    alphabet = ""  # The command that gives its letters their look.
    bars: Sequence[Shape] = ()

    def __init__(
        self,
        kind: Kind,
        text: str,
        box: tuple[float, float, float, float],
        axis: float,
        size: float,
        glyphs: list[Glyph],
    ) -> None:
        self.kind = kind
        self.text = text
        self.x0, self.top, self.x1, self.bottom = box
        self.axis = axis
        self.size = size
        self.glyphs = glyphs

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def baseline(self) -> float:
        return self.axis + AXIS * self.size


def combined(parts: Sequence[Node], main: Node, latex: str, text: str, kind: Kind = Kind.OPERAND) -> Node:
    """One node in place of these parts, on the line of `main`."""
    x0, top, x1, bottom = main.x0, main.top, main.x1, main.bottom
    node = Node(kind, text, (x0, top, x1, bottom), main.axis, main.size, [])
    for part in parts:
        if part.x0 < x0:
            x0 = part.x0
        if part.x1 > x1:
            x1 = part.x1
        if part.top < top:
            top = part.top
        if part.bottom > bottom:
            bottom = part.bottom
        if part.evidence > node.evidence:
            node.evidence = part.evidence
        if part.in_maths_font:
            node.in_maths_font = True
        if part.is_doubtful:
            node.is_doubtful = True
        if part.bars:
            node.bars = [*node.bars, *part.bars]
        node.glyphs += part.glyphs
    node.x0, node.top, node.x1, node.bottom = x0, top, x1, bottom
    node.latex, node.is_stretched = latex, main.is_stretched
    return node


def extent(nodes: Sequence[Node]) -> tuple[float, float]:
    """From the left of the first to the right of the last."""
    return min([node.x0 for node in nodes]), max([node.x1 for node in nodes])


def bracketed(node: Node) -> str:
    """Its text as one term."""
    return f"({node.text})" if node.is_compound else node.text
