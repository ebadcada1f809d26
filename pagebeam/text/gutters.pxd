from pagebeam.content.items cimport Line

cdef int line_end(list[list[Line]] rows, int at, int start) except -1
cdef int first_from(list boxes, double x) except -1
