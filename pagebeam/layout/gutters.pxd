from pagebeam.content.items cimport Line

cdef Py_ssize_t line_end(list[list[Line]] rows, Py_ssize_t at, Py_ssize_t start) except -1
cdef Py_ssize_t first_from(list boxes, double x) except -1
