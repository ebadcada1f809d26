"""Reading a part that a document can do without."""

import cython
from cython.cimports.pagebeam.pdf.file.objects import Objects

from pagebeam.pdf.file.syntax import DamageError
from pagebeam.records.diagnostics import Code, Diagnostic, Severity


@cython.final
@cython.cclass
class Reading:
    """A `with` block whose damage becomes a warning in `errors`."""

    _objects: Objects
    _part: str
    _errors: list[Diagnostic]
    _losses: cython.Py_ssize_t

    def __init__(self, objects: Objects, part: str, errors: list[Diagnostic]) -> None:
        self._objects, self._part, self._errors = objects, part, errors

    def __enter__(self) -> None:
        self._losses = self._objects.losses

    def __exit__(self, kind: object, error: object, traceback: object) -> bool | None:
        if isinstance(error, DamageError):
            message = f"The {self._part} {error}"
        elif error is None and self._objects.losses > self._losses:
            message = f"What is damaged or too large in the {self._part} was left out"
        else:
            return None
        self._errors.append(Diagnostic(Code.DOCUMENT_PART_UNREADABLE, message, Severity.WARNING))
        return True
