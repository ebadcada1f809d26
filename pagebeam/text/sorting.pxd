ctypedef double (*Key)(object item) except? -1

cdef list sorted_by(list items, Key key)
cdef Py_ssize_t count_below(list items, double value, Key key) except -1
cdef double left_edge(object item) except? -1
cdef double top_edge(object item) except? -1
cdef double bottom_edge_upwards(object item) except? -1
