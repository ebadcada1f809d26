# cython: infer_types=True, auto_cpdef=True
"""Finds pictures and drawings, and the labels that belong to them."""

import re
from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Rect, Shape
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle, TextRow, add_row, block_at
from cython.cimports.pagebeam.text.boxes import grow, mirror, x_overlap, y_overlap
from cython.cimports.pagebeam.text.markers import is_aside, is_caption

from pagebeam.content.page import PageContent
from pagebeam.records.page import BlockKind

# Lengths are in ems of the body.
_TOUCH = cython.declare(float, 1.0)  # Shapes this near are one drawing.
_SMALLEST = cython.declare(float, 3.5)  # Anything narrower or lower is an icon, a bar or an ornament.
_LABEL_REACH = cython.declare(float, 1.8)  # How far outside a drawing its axes' labels lie.
_PROSE_WIDTH = cython.declare(float, 14.0)  # In its own ems: a row this wide is no label.
_TITLE_SIZE = cython.declare(float, 1.4)  # Larger text is a title that is set over the picture.
_BACKDROP = cython.declare(float, 0.7)  # A shape over this share of the page is behind its text, or is its scan.
_TEXT_COVER = cython.declare(float, 0.12)  # With more than this share under prose, it is a frame round text.
_DRAWING_SHAPES = 5  # A frame, its shadow and its title bar are fewer.
_BODY_ROWS = 3  # With this many rows of the body in it, it is the page's decoration.
_LABEL_RINGS = 3  # Ticks, the title of an axis, and a legend.
_NUMBERS = re.compile(r"[-−+$€£]?\d[-−\d.,%$ ]*")
_MAX_CLUSTERS = 64  # Bounds the work for each shape and each row.


@cython.cclass
class _Cluster(Rect):
    """Shapes that touch. `weight` says how much they look like a drawing."""

    weight: cython.int


def find_figures(
    content: PageContent, rows: list[TextRow], tables: list[BlockCandidate], body: BodyStyle, mirrored: bool
) -> tuple[list[BlockCandidate], list[TextRow]]:
    """The figures, and the rows that are in none."""
    figures: list[BlockCandidate] = []
    pictures = [image for image in content.images if mirrored or not _is_watermark(image, rows, tables, body)]
    cluster: _Cluster
    for cluster in _clusters(content, pictures, body.size):
        if mirrored:
            mirror(cluster)
        big = min(cluster.x1 - cluster.x0, cluster.bottom - cluster.top) > _SMALLEST * body.size
        if big and cluster.weight >= _DRAWING_SHAPES and not _holds_text(cluster, rows, tables, body):
            figure = block_at(cluster, BlockKind.FIGURE, -1)
            rows = _take_labels(figure, rows, body)
            figures.append(figure)
    return figures, rows


def _is_watermark(image: Shape, rows: list[TextRow], tables: list[BlockCandidate], body: BodyStyle) -> cython.bint:
    """A picture behind the text, which must not tie the drawings over it to that text."""
    return min(image.x1 - image.x0, image.bottom - image.top) > _PROSE_WIDTH * body.size and _holds_text(
        image, rows, tables, body
    )


def _clusters(content: PageContent, pictures: list[Shape], em: float) -> list[_Cluster]:
    shape: Shape
    weight: cython.int
    clusters: list[_Cluster] = []
    backdrop: float = _BACKDROP * content.width * content.height
    for shapes, weight in ((pictures, _DRAWING_SHAPES), (content.curves, 1), (content.fills, 1)):
        for shape in shapes:
            if _area(shape) < backdrop and shape.color != 0xFFFFFF:
                _gather(clusters, shape, weight, _TOUCH * em)
    if clusters:  # Axes tie a chart's bars together, but rules alone are no figure.
        for shape in content.rules + content.rules[::-1]:  # Both ways, since a rule may touch only a later one.
            _gather(clusters, shape, 0, 0.1 * em)
    joined: list[_Cluster] = []
    cluster: _Cluster
    for cluster in sorted(clusters, key=_area, reverse=True):
        _gather(joined, cluster, cluster.weight, _TOUCH * em)
    return joined


def _gather(clusters: list[_Cluster], shape: Rect, weight: cython.int, reach: float) -> None:
    cluster: _Cluster
    for cluster in reversed(clusters):
        if x_overlap(cluster, shape) > -reach and y_overlap(cluster, shape) > -reach:
            grow(cluster, shape)
            cluster.weight += weight
            return
    if weight:
        if len(clusters) == _MAX_CLUSTERS:
            clusters.remove(min(clusters, key=_area))
        added: _Cluster = _Cluster(shape.x0, shape.top, shape.x1, shape.bottom)
        added.weight = weight
        clusters.append(added)


def _area(box: Rect) -> float:
    return (box.x1 - box.x0) * (box.bottom - box.top)


@cython.cfunc
def _shared_area(a: Rect, b: Rect) -> float:
    return max(0.0, x_overlap(a, b)) * max(0.0, y_overlap(a, b))


def _holds_text(region: Rect, rows: list[TextRow], tables: list[BlockCandidate], body: BodyStyle) -> cython.bint:
    covered: float = 0
    body_rows: cython.int = 0
    for table in tables:
        covered += _shared_area(region, table)
    for row in rows:
        if row.mono or _is_prose(row):
            covered += _shared_area(region, row)
            body_rows += row.style is body.style and _shared_area(region, row) > 0.5 * _area(row)
    return body_rows >= _BODY_ROWS or covered > _TEXT_COVER * _area(region)


def _is_prose(row: TextRow) -> cython.bint:
    return row.x1 - row.x0 - row.widest_gap > _PROSE_WIDTH * row.size and len(row.text) * row.size > row.x1 - row.x0


def _take_labels(figure: BlockCandidate, rows: list[TextRow], body: BodyStyle) -> list[TextRow]:
    """Move the figure's labels into it, and return the other rows."""
    drawing: Rect = Rect(figure.x0, figure.top, figure.x1, figure.bottom)
    for _ in range(_LABEL_RINGS):
        labelled: Rect = Rect(figure.x0, figure.top, figure.x1, figure.bottom)
        others: list[TextRow] = []
        for row in rows:
            if _is_label(row, drawing, labelled, body) and not (others and _runs_on(others[-1], row)):
                add_row(figure, row)
            else:
                others.append(row)
        if len(others) == len(rows):
            break
        rows = others
    figure.rows.sort(key=attrgetter("baseline", "x0"))
    figure.text = "\n".join([row.text for row in figure.rows])
    return rows


def _runs_on(above: TextRow, row: TextRow) -> cython.bint:
    """Whether the row is the next of a paragraph, such as a caption."""
    next_line = 0 < row.baseline - above.baseline < 1.6 * row.size and x_overlap(above, row) > 0
    return next_line and abs(above.size - row.size) < 0.1 * row.size


def _is_label(row: TextRow, drawing: Rect, labelled: Rect, body: BodyStyle) -> cython.bint:
    """Whether the row lies in the drawing, or is a number or small print by it or by its labels."""
    if min(x_overlap(row, labelled), y_overlap(row, labelled)) < -_LABEL_REACH * body.size:
        return False
    if is_caption(row.text) or is_aside(row.text):
        return False
    if _NUMBERS.fullmatch(row.text):
        return True
    if _shared_area(row, drawing) > 0.5 * _area(row):
        return row.size < _TITLE_SIZE * body.size and not (_is_prose(row) and row.style is body.style)
    return row.turn != 0 or (row.size * body.tolerance < body.size and not (_is_prose(row) or row.marked))
