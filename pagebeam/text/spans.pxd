from pagebeam.content.items cimport Rect, Word

cdef class PageTransform:
    cdef double width, height, skew
    cdef double lowest_confidence
    cdef set struck
    cdef dict links

cpdef void add_spans(list spans, list[Word] words, PageTransform transform, str text=*)
cdef list[int] indices_from(Py_ssize_t first, list spans)
cpdef object page_box(Rect rect, PageTransform transform)
cpdef object box_on_page(double x0, double top, double x1, double bottom, PageTransform transform)
