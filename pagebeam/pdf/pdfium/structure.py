"""Reads a tagged page's structure tree, which is slow: layout asks only where geometry leaves doubt."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

import cython
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.native import Handle, Name, address
from pypdfium2 import raw

from pagebeam.content.page import TaggedRows

# Elements that decide what kind of block their descendants' text is in.
_BLOCK_ROLES = frozenset(["P", "H", "H1", "H2", "H3", "H4", "H5", "H6", "Title", "Caption", "LI", "TOCI", "TD", "TH"])
# A table with one of these in a cell only lays out the page.
_NOT_IN_CELLS = frozenset(["Table", "H", "H1", "H2", "H3"])
# The roles that matter here, by their names as PDFium gives them.
_ROLES = {f"{role}\0".encode("utf-16-le"): role for role in (*_BLOCK_ROLES, "Table", "TR")}
_LONGEST_SPAN = 1 << 15


def read_tags(page: raw.FPDF_PAGE) -> dict[int, tuple[int, str]]:
    """Map each marked content of the page to its rank in the tree's order, and its outermost block role."""
    tags: dict[int, tuple[int, str]] = {}
    with _roots(page) as roots:
        for root in roots:
            _walk(address(root), "", tags)
    return tags


def read_tables(page: raw.FPDF_PAGE) -> list[TaggedRows]:
    """Of each table, the rows that are on this page."""
    tables: list[TaggedRows] = []
    with _roots(page) as roots:
        for root in roots:
            _find_tables(address(root), tables)
    return tables


@contextmanager
def _roots(page: raw.FPDF_PAGE) -> Iterator[list[raw.FPDF_STRUCTELEMENT]]:
    """PDFium builds a page's tree at most 32 levels deep, which bounds each recursion from these."""
    tree = raw.FPDF_StructTree_GetForPage(page)
    try:
        count = raw.FPDF_StructTree_CountChildren(tree) if tree else 0
        yield list(filter(None, [raw.FPDF_StructTree_GetChildAtIndex(tree, index) for index in range(count)]))
    finally:
        raw.FPDF_StructTree_Close(tree)


@cython.cfunc
def _walk(element: Handle, role: str, tags: dict[int, tuple[int, str]]) -> None:
    if not role and (own := _role(element)) in _BLOCK_ROLES:
        role = own
    index: cython.int
    for index in range(native.FPDF_StructElement_CountChildren(element)):
        if child := native.FPDF_StructElement_GetChildAtIndex(element, index):
            _walk(child, role, tags)
        elif (mcid := native.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0:
            tags.setdefault(mcid, (len(tags), role))


@cython.cfunc
def _find_tables(element: Handle, tables: list[TaggedRows]) -> None:
    rows: TaggedRows = []
    if _role(element) == "Table" and _add_rows(element, rows):
        tables.append(rows)
        return
    index: cython.int
    for index in range(native.FPDF_StructElement_CountChildren(element)):
        if child := native.FPDF_StructElement_GetChildAtIndex(element, index):
            _find_tables(child, tables)


@cython.cfunc
def _add_rows(element: Handle, rows: TaggedRows) -> cython.bint:
    """Adds the rows in an element, and tells whether their cells hold only what cells may."""
    is_row = _role(element) == "TR"
    if is_row:
        rows.append([])
    index: cython.int
    for index in range(native.FPDF_StructElement_CountChildren(element)):
        mcids: list[int] = []
        if not (child := native.FPDF_StructElement_GetChildAtIndex(element, index)):
            if is_row:  # PDFium leaves out a cell that has nothing on the page.
                rows[-1].append((False, 1, 1, mcids))
        elif not (_gather(child, mcids) if is_row else _add_rows(child, rows)):
            return False
        elif is_row:
            rows[-1].append((_role(child) == "TH", *_spans(child), mcids))
    return True


@cython.cfunc
def _gather(element: Handle, mcids: list[int]) -> cython.bint:
    index: cython.int
    for index in range(native.FPDF_StructElement_CountChildren(element)):
        if child := native.FPDF_StructElement_GetChildAtIndex(element, index):
            if _role(child) in _NOT_IN_CELLS or not _gather(child, mcids):
                return False
        elif (mcid := native.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0:
            mcids.append(mcid)
    return True


def _spans(cell: int) -> tuple[int, int]:
    """A cell's rowspan and colspan."""
    element, number, spans = ctypes.cast(cell, raw.FPDF_STRUCTELEMENT), ctypes.c_float(), [1, 1]
    for index in range(raw.FPDF_StructElement_GetAttributeCount(element)):
        attributes = raw.FPDF_StructElement_GetAttributeAtIndex(element, index)
        for axis, name in enumerate((b"RowSpan", b"ColSpan")):
            value = raw.FPDF_StructElement_Attr_GetValue(attributes, name)
            if value and raw.FPDF_StructElement_Attr_GetNumberValue(value, number) and 1 < number.value < _LONGEST_SPAN:
                spans[axis] = int(number.value)
    return spans[0], spans[1]


@cython.cfunc
def _role(element: Handle) -> str:
    buffer = cython.declare(Name)
    length: cython.size_t = native.FPDF_StructElement_GetType(element, buffer, cython.sizeof(Name))
    return _ROLES.get(buffer[:length], "") if length <= cython.sizeof(Name) else ""
