from pagebeam.content.items cimport Shape
from pagebeam.formulas.nodes cimport Node

cdef double LEVEL, BESIDE, DENOMINATOR, HEIGHT, TIER_GAP, JOINT
cdef int NEARBY, MAX_NODES, MAX_LETTERS

cdef void unshuffle(list[Node] atoms, list[Shape] rules, list[Shape] curves)
