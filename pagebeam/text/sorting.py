# cython: infer_types=True
"""Sorts and searches by a key that is a C function. `sorted` and `bisect` would make an object of each value."""

from collections.abc import Callable
from typing import Any

import cython
from cython.cimports.libc.math import INFINITY, nextafter
from cython.cimports.pagebeam.content.items import Rect

_LONGEST = cython.declare(cython.int, 1000)  # Insertion takes quadratic time, which shows in a longer list.


def sorted_by(items: list[Any], key: Callable[[Any], float]) -> list[Any]:
    """As `sorted`. It is quickest where most items are in order already, as they are on a page."""
    if len(items) > _LONGEST:
        values = [key(item) for item in items]
        return [items[at] for at in sorted(range(len(items)), key=values.__getitem__)]
    ordered: list[Any] = []
    highest = -INFINITY
    for item in items:
        value = key(item)
        if value >= highest:
            ordered.append(item)
            highest = value
        else:
            ordered.insert(count_below(ordered, nextafter(value, INFINITY), key), item)  # After its equals.
    return ordered


def count_below(items: list[Any], value: float, key: Callable[[Any], float]) -> cython.Py_ssize_t:
    """As `bisect_left`."""
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) >> 1
        if key(items[middle]) < value:
            low = middle + 1
        else:
            high = middle
    return low


def left_edge(item: Any) -> float:
    box: Rect = item
    return box.x0


def top_edge(item: Any) -> float:
    box: Rect = item
    return box.top


def bottom_edge_upwards(item: Any) -> float:
    box: Rect = item
    return -box.bottom
