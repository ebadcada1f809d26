from pagebeam.pdf.file.body cimport Body
from pagebeam.pdf.file.index cimport Index
from pagebeam.pdf.file.node cimport Node, Store

cdef class Objects(Store):
    cdef readonly Body body
    cdef public Index index
    cdef public dict trailer
    cdef public object key
    cdef public bint is_repaired
    cdef public Py_ssize_t losses
    cdef readonly Py_ssize_t stream_limit
    cdef dict _cache, _older, _containers
    cdef Py_ssize_t _container_bytes
    cdef object load(self, object number)
    cdef object _load(self, long long number)
    cpdef tuple parse_at(self, Py_ssize_t offset, Py_ssize_t most=*)
    cpdef tuple container(self, long long number)
    cpdef bytes data(self, Node node, bint predicted=*, Py_ssize_t limit=*)
    cpdef Py_ssize_t stored_length(self, Node node) except -1
