"""Destinations, the outline and article threads."""

from functools import cached_property

from pagebeam.pdf.catalog.viewport import Viewport
from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.opening import PdfFile
from pagebeam.pdf.file.pages import leaf
from pagebeam.pdf.file.syntax import Ref
from pagebeam.records.document import Bead, OutlineNode, Thread


class Destinations:
    """Finds the page that a link or a bookmark leads to. Its tables are made when they are first needed."""

    def __init__(self, file: PdfFile) -> None:
        self._objects, self._catalog, self._pages = file.objects, file.catalog, file.pages
        self._found: dict[bytes, int | None] = {}  # Many links lead to one name.

    def of(self, source: Node, action: Node) -> int | None:
        """Where a link or a bookmark leads, by its own destination or by its action's."""
        target = action.get("D") if action.name("S") == "GoTo" else source.get("Dest")
        losses = self._objects.losses
        if isinstance(target, str):
            target = target.encode("latin-1")
        if not isinstance(target, bytes):
            index = self._page_of(target)
        elif (index := self._found.get(target)) is None:
            index = self._found[target] = self._page_of(self._catalog.resolve(self._named.get(target)))
        self._objects.losses = losses  # What is remembered would be counted against whichever page came first.
        return index

    def _page_of(self, target: object) -> int | None:
        if isinstance(target, dict):
            target = self._catalog.resolve(target.get("D"))
        return self.index_of(target[0]) if isinstance(target, list) and target else None

    def index_of(self, page: object) -> int | None:
        if type(page) is int:
            return page if 0 <= page < len(self._pages) else None
        if type(page) is not Ref:
            return None
        if page in self._indices:
            return self._indices[page]
        for branch in self._catalog.child(page).lineage():
            if branch.number in self._indices and leaf(branch).number == page:
                return self._indices[branch.number]
        return None

    @cached_property
    def _indices(self) -> dict[object, int]:
        return {ref: at for at, ref in reversed(list(enumerate(self._pages))) if type(ref) is Ref}

    @cached_property
    def _named(self) -> dict[bytes, object]:
        old_style = {name.encode("latin-1"): value for name, value in self._catalog.node("Dests").entries.items()}
        listed = self._catalog.node("Names").node("Dests").tree("Names")
        return {name: value for name, value in listed if type(name) is bytes} | old_style


def read_outline(catalog: Node, destinations: Destinations, max_depth: int) -> tuple[list[OutlineNode], bool]:
    """The bookmarks, and whether some lay too deep. One that is met a second time is left out, which ends a loop."""
    root, is_too_deep = catalog.node("Outlines"), False
    outline: list[OutlineNode] = []
    seen, waiting = {root.number}, [(root.node("First"), 0, outline)]
    while waiting:
        item, level, siblings = waiting.pop()
        if not item or item.number in seen:
            continue
        if level == max_depth:
            is_too_deep = True
            continue
        seen.add(item.number)
        title = " ".join((item.text("Title") or "").split())
        siblings.append(node := OutlineNode(title, level, destinations.of(item, item.node("A")), []))
        waiting += [(item.node("Next"), level, siblings), (item.node("First"), level + 1, node.children)]
    return outline, is_too_deep


def read_threads(catalog: Node, destinations: Destinations) -> list[Thread]:
    threads, seen = [], set()
    for thread in catalog.nodes("Threads"):
        beads, bead = [], thread.node("F")
        while bead and bead.number not in seen:  # The beads form a ring.
            seen.add(bead.number)
            if (index := destinations.index_of(bead.entries.get("P"))) is not None:
                beads.append(Bead(index, Viewport(bead.node("P")).box(bead.numbers("R"))))
            bead = bead.node("N")
        threads.append(Thread(thread.node("I").text("Title"), beads))
    return threads
