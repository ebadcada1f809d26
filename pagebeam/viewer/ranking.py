"""The first few of any number of things."""

from bisect import insort
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")


class Ranking(Generic[Item]):
    """Keeps the items of lowest rank."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._ranked: list[tuple[tuple[Any, ...], Item]] = []

    def offer(self, item: Item, *rank: Any) -> None:
        if len(self._ranked) < self._size or rank < self._ranked[-1][0]:
            insort(self._ranked, (rank, item), key=lambda pair: pair[0])
            del self._ranked[self._size :]

    @property
    def items(self) -> list[Item]:
        return [item for _, item in self._ranked]
