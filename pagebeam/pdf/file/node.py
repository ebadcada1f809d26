"""A PDF dictionary whose entries are resolved and type-checked as they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import cython
from msgspec import Struct

from pagebeam.pdf.file.strings import decode_date, decode_text
from pagebeam.pdf.file.syntax import Ref

_NO_ENTRIES = cython.declare(dict[str, object], {})
MAX_ANCESTORS = cython.declare(cython.int, 256)  # Above any depth that the options allow.


class Stream(Struct):
    """A stream's dictionary, and what is needed to fetch its data."""

    entries: dict[str, object]
    start: int
    number: int
    generation: int


@cython.final
@cython.no_gc
@cython.cclass
class Node:
    """An entry that is missing or of the wrong type gives an empty value, so a lookup can be chained. So is a Node
    that stands for no dictionary: it is false.
    """

    def __init__(self, load: Callable[[Ref], object], value: object) -> None:
        self._load = load
        self.number = 0  # Unless it was reached by a reference.
        self.stream: Stream | None = None
        if type(value) is Ref:
            self.number, value = value, load(value)
        if type(value) is Stream:
            self.stream, value = value, value.entries
        self.entries = value if type(value) is dict else _NO_ENTRIES

    def __bool__(self) -> bool:
        return bool(self.entries)

    def __contains__(self, key: str) -> bool:
        return self.entries.get(key) is not None

    def resolve(self, value: object) -> object:
        return self._load(value) if type(value) is Ref else value

    def child(self, value: object) -> Node:
        return Node(self._load, value)

    def get(self, key: str) -> object:
        return self.resolve(self.entries.get(key))

    def node(self, key: str) -> Node:
        return self.child(self.entries.get(key))

    def array(self, key: str) -> list[object]:
        """The items, not resolved. A lone value stands for an array of one, as PDF often allows."""
        value = self.get(key)
        return value if type(value) is list else [] if value is None else [self.entries[key]]

    def nodes(self, key: str) -> list[Node]:
        return [node for item in self.array(key) if (node := self.child(item))]

    def name(self, key: str) -> str:
        return value if type(value := self.get(key)) is str else ""

    def integer(self, key: str, default: cython.longlong = 0) -> cython.longlong:
        value = self.get(key)
        return value if type(value) is int else int(value) if type(value) is float else default

    def numbers(self, key: str) -> list[float]:
        return [value for item in self.array(key) if type(value := self.resolve(item)) is float or type(value) is int]

    def integers(self, key: str) -> list[int]:
        return [int(value) for value in self.numbers(key)]

    def text(self, key: str) -> str | None:
        return None if (value := self.get(key)) is None else decode_text(value)

    def date(self, key: str) -> str | None:
        return decode_date(self.text(key))

    def lineage(self) -> list[Node]:
        """This node, its /Parent, and so on up."""
        nodes, seen = [self], {self.number}
        while len(nodes) < MAX_ANCESTORS and (parent := nodes[-1].node("Parent")) and parent.number not in seen:
            nodes.append(parent)
            seen.add(parent.number)
        return nodes

    def holder(self, key: str) -> Node:
        """The node from which this one has or inherits an entry."""
        node: Node = self
        for _ in range(MAX_ANCESTORS):
            if key in node:
                return node
            if not (node := node.node("Parent")):
                break
        return self

    def is_first_visit(self, seen: set[object]) -> bool:
        """Ends loops in a walk down /Kids. Without a number of its own, a node can recur only through its array's."""
        mark = self.number or (kids if type(kids := self.entries.get("Kids")) is Ref else None)
        if mark is not None and mark in seen:
            return False
        seen.add(mark)
        return True

    def tree(self, key: str) -> Iterator[tuple[object, object]]:
        """The keys and unresolved values of a name tree (`Names`) or a number tree (`Nums`), in order."""
        stack: list[Node] = [self]
        seen: set[object] = set()
        while stack:
            node: Node = stack.pop()
            if node.is_first_visit(seen):
                items = node.array(key)
                yield from zip(map(self.resolve, items[::2]), items[1::2], strict=False)
                stack += reversed(node.nodes("Kids"))
