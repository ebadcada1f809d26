from pagebeam.pdf.pdfium.native cimport Handle

cdef class ActualTexts:
    cdef readonly dict replacements
    cdef Handle _innermost, _mark
    cdef object _replacement
    cdef list _found
    cdef void note(self, Handle text)
