"""The page tree, as a flat list."""

from bisect import bisect_left
from collections.abc import Sequence

from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.syntax import Ref
from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options
from pagebeam.records.selection import select_pages


def list_pages(root: Node, options: Options, *, trusting: bool) -> list[object]:
    """Each page's reference, in order. A node that is met a second time is left out, which ends a loop.

    `trusting` takes each /Count at its word, to spare requests: pages that are not selected may then be None.
    """
    stated = root.integer("Count")
    if trusting:
        _check_count(stated, options)
    wanted = select_pages(options.pages, stated) if trusting and options.pages else None
    pages: list[object] = []
    stack: list[object] = [Ref(root.number) if root.number else root.entries]
    seen: set[object] = set()
    while stack:
        node = root.child(kid := stack.pop())
        if "Kids" not in node and node.name("Type") != "Pages":
            pages.append(kid)
        elif node.is_first_visit(seen):
            kids, count = node.array("Kids"), node.integer("Count")
            if trusting and count == len(kids):
                pages += kids
            elif wanted is not None and 0 < count <= stated and not _any_in(wanted, len(pages), count):
                pages += [None] * count
            else:
                stack += reversed(kids)
        _check_count(len(pages), options)
    return pages


def leaf(node: Node) -> Node:
    """The page that a listed reference stands for: a trusted parent's kid may be a branch of one page."""
    seen: set[object] = set()
    while len(kids := node.array("Kids")) == 1 and node.is_first_visit(seen):
        node = node.child(kids[0])
    return node


def _any_in(wanted: Sequence[int], first: int, count: int) -> bool:
    return bisect_left(wanted, first) < bisect_left(wanted, first + count)


def _check_count(count: int, options: Options) -> None:
    if count > options.max_pages:
        message = f"The document has more than {options.max_pages} pages"
        raise ExtractionError(Code.LIMIT_EXCEEDED, message, "Raise --max-pages.")
