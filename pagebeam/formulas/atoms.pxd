from pagebeam.content.glyphs cimport Glyph
from pagebeam.content.items cimport Rect
from pagebeam.formulas.nodes cimport Node

cdef double LETTER_GAP, ASCENT, X_HEIGHT, DESCENT, TALL, HANGING, MIN_CONFIDENCE

cdef list[Node] atoms_of(list[Glyph] glyphs, dict[Glyph, Rect] inks)
