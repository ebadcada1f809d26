cdef double SNAP

cdef class Rule:
    cdef public double at, start, end

cpdef Rule make_rule(double at, double start, double end)
cpdef int position(list[Rule] rules, double at) except -1
cpdef list[Rule] between(list[Rule] rules, double low, double high)
cpdef list[Rule] passing(list[Rule] rules, double low, double high, double start, double end)
cpdef bint is_crossed(list[Rule] rules, double top, double bottom, double x0, double x1)
