from pagebeam.layout.features cimport Features

cdef class Classifier:
    cdef dict forests

    cpdef double score(self, object kind, Features features) except? -1
