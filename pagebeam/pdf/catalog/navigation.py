"""Destinations, the outline and article threads."""

import cython
from cython.cimports.pagebeam.pdf.file.node import Node
from cython.cimports.pagebeam.pdf.file.objects import Objects

from pagebeam.pdf.catalog.view import View
from pagebeam.pdf.file.opening import PdfFile
from pagebeam.pdf.file.pages import leaf
from pagebeam.pdf.file.syntax import Ref
from pagebeam.records.document import Bead, OutlineNode, Thread


@cython.final
@cython.cclass
class Destinations:
    """Finds the page that a link or a bookmark leads to. Its tables are made when they are first needed."""

    _objects: Objects
    _catalog: Node
    _pages: list[object]
    _indices: dict[object, int] | None
    _named: dict[bytes, object] | None

    def __init__(self, file: PdfFile) -> None:
        self._objects, self._catalog, self._pages = file.objects, file.catalog, file.pages
        self._indices = self._named = None

    @cython.ccall
    def of(self, source: Node, action: Node) -> int | None:
        """Where a link or a bookmark leads, by its own destination or by its action's."""
        target = action.get("D") if action.name("S") == "GoTo" else source.get("Dest")
        losses = self._objects.losses
        if isinstance(target, str):
            target = target.encode("latin-1")
        if isinstance(target, bytes):
            target = source.resolve(self._names().get(target))
        if isinstance(target, dict):
            target = source.resolve(target.get("D"))
        index = self.index_of(target[0]) if isinstance(target, list) and target else None
        self._objects.losses = losses  # What is remembered would be counted against whichever page came first.
        return index

    @cython.ccall
    def index_of(self, page: object) -> int | None:
        if type(page) is int:
            return page if 0 <= page < len(self._pages) else None
        if type(page) is not Ref:
            return None
        if self._indices is None:
            self._indices = {ref: at for at, ref in reversed(list(enumerate(self._pages))) if type(ref) is Ref}
        if page in self._indices:
            return self._indices[page]
        for branch in self._catalog.child(page).lineage():
            if branch.number in self._indices and leaf(branch).number == page:
                return self._indices[branch.number]
        return None

    @cython.cfunc
    def _names(self) -> dict[bytes, object]:
        if self._named is None:
            old_style = {name.encode("latin-1"): value for name, value in self._catalog.node("Dests").entries.items()}
            listed = self._catalog.node("Names").node("Dests").tree("Names")
            self._named = {name: value for name, value in listed if type(name) is bytes} | old_style
        return self._named


@cython.final
@cython.cclass
class OutlineReader:
    """A bookmark that is met a second time is left out, which ends a loop."""

    _destinations: Destinations
    _max_depth: cython.int
    _seen: set[int]
    is_too_deep = cython.declare(cython.bint, visibility="readonly")

    def __init__(self, destinations: Destinations, max_depth: int) -> None:
        self._destinations = destinations
        self._max_depth = max_depth
        self._seen = set()
        self.is_too_deep = False

    @cython.ccall
    def children(self, parent: Node, level: cython.int = 0) -> list[OutlineNode]:
        nodes: list[OutlineNode] = []
        item = parent.node("First")
        self._seen.add(parent.number)
        while item and item.number not in self._seen:
            if level == self._max_depth:
                self.is_too_deep = True
                break
            title = " ".join((item.text("Title") or "").split())
            page_index = self._destinations.of(item, item.node("A"))
            nodes.append(OutlineNode(title, level, page_index, self.children(item, level + 1)))
            item = item.node("Next")
        return nodes


def read_threads(catalog: Node, destinations: Destinations) -> list[Thread]:
    threads, seen = [], set()
    for thread in catalog.nodes("Threads"):
        beads, bead = [], thread.node("F")
        while bead and bead.number not in seen:  # The beads form a ring.
            seen.add(bead.number)
            if (index := destinations.index_of(bead.entries.get("P"))) is not None:
                beads.append(Bead(index, View(bead.node("P")).box(bead.numbers("R"))))
            bead = bead.node("N")
        threads.append(Thread(thread.node("I").text("Title"), beads))
    return threads
