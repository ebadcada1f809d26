from pagebeam.tables.grid cimport GridCell
from pagebeam.tables.phrases cimport Phrase

cdef class _LabelStack:
    cdef list cells, tops, lowest, free
    cdef set open
    cdef add(self, Phrase phrase, list[Phrase] beside)
