cimport cython

@cython.final
cdef class Node:
    cdef object _load
    cdef readonly dict entries
    cdef readonly long long number
    cdef readonly object stream
    cpdef object resolve(self, object value)
    cpdef Node child(self, object value)
    cpdef object get(self, str key)
    cpdef Node node(self, str key)
    cpdef list array(self, str key)
    cpdef list nodes(self, str key)
    cpdef str name(self, str key)
    cpdef long long integer(self, str key, long long default=*)
    cpdef list numbers(self, str key)
    cpdef Node holder(self, str key)
