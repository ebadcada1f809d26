cdef class Index:
    cdef bytearray entries
    cdef list freed
    cpdef (int, long long, int) find(self, long long number)
    cpdef bint add(self, long long number, long long kind, long long where, long long place) except -1
