cdef class Parser:
    cdef bytes data
    cdef const unsigned char* chars
    cdef Py_ssize_t at, end, origin
    cdef object decrypt
    cdef (long long, long long) object_header(self)
    cdef Py_ssize_t stream_start(self) except -1
    cdef Py_ssize_t table_entry(self) except -2
    cpdef object value(self, object decrypt=*)
    cdef bint take(self, bytes word) except -1
    cdef Py_ssize_t natural(self) except -2
    cdef int _byte(self) except -1
    cdef int _peek(self) except -1
    cdef object _value(self, int depth)
    cdef list _array(self, int depth)
    cdef dict _dictionary(self, int depth)
    cdef object _word(self)
    cdef object _number(self)
    cdef bint _ends_reference(self) except -1
    cdef str _name(self)
    cdef bytes _literal(self)
    cdef bytes _hex(self)
    cdef bytes _decrypted(self, bytes text)
