"""Reads a tagged page's structure tree, which is slow: layout asks only where geometry leaves doubt."""

import cython
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.native import Handle, Name, address
from pypdfium2 import raw

# Elements that decide what kind of block their descendants' text is in, by their names as PDFium gives them.
_BLOCK_ROLES = {
    f"{role}\0".encode("utf-16-le"): role
    for role in ("P", "H", "H1", "H2", "H3", "H4", "H5", "H6", "Title", "Caption", "LI", "TOCI", "TD", "TH")
}


def read_tags(page: raw.FPDF_PAGE) -> dict[int, tuple[int, str]]:
    """Map each marked content of the page to its rank in the tree's order, and its outermost block role."""
    tags: dict[int, tuple[int, str]] = {}
    if not (tree := raw.FPDF_StructTree_GetForPage(page)):
        return tags
    try:
        for index in range(raw.FPDF_StructTree_CountChildren(tree)):
            if element := raw.FPDF_StructTree_GetChildAtIndex(tree, index):
                _walk(address(element), "", tags)
    finally:
        raw.FPDF_StructTree_Close(tree)
    return tags


@cython.cfunc
def _walk(element: Handle, role: str, tags: dict[int, tuple[int, str]]) -> None:
    """PDFium builds a page's tree at most 32 levels deep, which bounds this recursion."""
    role = role or _block_role(element)
    index: cython.int
    for index in range(native.FPDF_StructElement_CountChildren(element)):
        if child := native.FPDF_StructElement_GetChildAtIndex(element, index):
            _walk(child, role, tags)
        elif (mcid := native.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0:
            tags.setdefault(mcid, (len(tags), role))


@cython.cfunc
def _block_role(element: Handle) -> str:
    buffer = cython.declare(Name)
    length: cython.size_t = native.FPDF_StructElement_GetType(element, buffer, cython.sizeof(Name))
    return _BLOCK_ROLES.get(buffer[:length], "") if length <= cython.sizeof(Name) else ""
