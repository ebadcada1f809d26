from pagebeam.content.items cimport Shape
from pagebeam.formulas.nodes cimport Node

cdef double OVERHANG, REACH, CLEARANCE, FIT, CENTRED, OVERLINE_REACH, TIER_GAP, WIDEST_GAP, MAX_THICKNESS, MAX_INSET

cdef set take_bars(list[Node] nodes, list[Shape] rules)
