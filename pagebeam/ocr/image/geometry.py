"""Arrays of boxes, and affine maps of them."""

import math
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
"""Grey levels, or a mask of 0 and 255. OpenCV does not promise its results' type."""
Boxes = NDArray[np.int32]
"""A row of x0, top, x1, bottom for each box, in pixels."""
Matrix = NDArray[np.floating]
"""An affine map of (x, y, 1), with y downwards."""

WHITE = 255


class Boxed(Protocol):
    x0: float
    top: float
    x1: float
    bottom: float


def boxes_of(items: Sequence[Boxed], dtype: type = np.int32) -> NDArray[Any]:
    return np.array([(item.x0, item.top, item.x1, item.bottom) for item in items], dtype).reshape(-1, 4)


def widths(boxes: Boxes) -> NDArray[np.int32]:
    return boxes[:, 2] - boxes[:, 0]


def heights(boxes: Boxes) -> NDArray[np.int32]:
    return boxes[:, 3] - boxes[:, 1]


def grown(boxes: Boxes, by: int) -> Boxes:
    return boxes + np.array([-by, -by, by, by], np.int32)


def transposed(boxes: Boxes) -> Boxes:
    return boxes[:, [1, 0, 3, 2]]


def paint(image: Pixels, boxes: Boxes, level: int = WHITE) -> Pixels:
    for x0, top, x1, bottom in np.maximum(boxes, 0).tolist():
        image[top:bottom, x0:x1] = level
    return image


def owners(boxes: Boxes, others: Boxes) -> NDArray[np.int32]:
    """For each box, the index of the last of the others that holds its centre, or -1."""
    x, y = (boxes[:, 0] + boxes[:, 2]) // 2, (boxes[:, 1] + boxes[:, 3]) // 2
    owner = np.zeros((y.max(initial=0) + 1, x.max(initial=0) + 1), np.int32)
    for number, (x0, top, x1, bottom) in enumerate(np.maximum(others, 0).tolist(), 1):
        owner[top:bottom, x0:x1] = number
    return np.asarray(owner[y, x] - 1)


def centred_in(boxes: Boxes, others: Boxes) -> NDArray[np.bool_]:
    """Which boxes have their centre in one of the others."""
    return owners(boxes, others) >= 0


def rotation(angle: float) -> Matrix:
    """Clockwise, as y points down."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def shift(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], np.float64)


def scaling(scale: float) -> Matrix:
    return np.diag([scale, scale, 1.0])


def mapped(boxes: NDArray[Any], matrix: Matrix) -> NDArray[np.floating]:
    """The bounds of each box after the map."""
    corners = boxes[:, [0, 1, 2, 1, 0, 3, 2, 3]].reshape(-1, 4, 2) @ matrix[:2, :2].T + matrix[:2, 2]
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])
