"""What a page's layout tells assembly beyond its frame."""

from msgspec import Struct


class RunningCandidate(Struct, array_like=True, gc=False):
    """A block at the top or bottom of its page, which other pages may show to be running text."""

    block: int
    at_top: bool
    depth: int  # Points from that edge of the page.
    in_margin: bool
    clear: bool  # White space parts it from what lies further in.
    doubtful: bool  # If it is marked as running text already, that rests on its position alone.
    tabular: bool  # It belongs to a table, as units and totals do, however often it repeats.


class HeadingStyle(Struct, array_like=True, frozen=True, order=True, gc=False):
    """A heading's style. The greater is the more prominent."""

    size: float
    bold: bool
    capitals: bool
    upright: bool


class ContentsEntry(Struct, array_like=True, gc=False):
    """A line of a printed table of contents."""

    block: int
    title: str
    page: int  # As printed.
    width: float
    bold: bool


class Hints(Struct, array_like=True, gc=False):
    """What assembly needs to know of one page."""

    edges: list[RunningCandidate] = []  # Each side from the outside in.
    has_body: bool = False  # It has more than those.
    headings: dict[int, HeadingStyle] = {}  # By block.
    unsure: list[int] = []  # The short headings that only just scored as such.
    contents: list[ContentsEntry] = []
