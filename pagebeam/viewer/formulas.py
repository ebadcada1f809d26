"""Formulas as MathML, which browsers draw by themselves."""

from contextlib import suppress

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from pagebeam.formats.marks import marks_of
from pagebeam.records.page import Span

_CONVERTER = LatexToMathML(allow_unreliable_rendering=True)  # For wide accents, which some browsers do not stretch.
_FORMULA = Markup('<span class="maths" title="{0}">{1}<span class="source">{2}{0}{2}</span></span>')


def with_formulas(text: str, indices: list[int], spans: list[Span], displayed: bool = False) -> Markup:
    """A block's or a cell's text as HTML. Each formula is drawn, with its LaTeX beside it for a selection."""
    parts, end = [], 0
    for mark in marks_of(text, indices, spans):
        if mark.latex:
            with suppress(LatexError):  # Its flat text then stays.
                mathml = Markup(_CONVERTER.convert_with_local_state(mark.latex, displaystyle=displayed))
                parts += [
                    escape(text[end : mark.start]),
                    _FORMULA.format(mark.latex, mathml, "$$" if displayed else "$"),
                ]
                end = mark.end
    return Markup().join([*parts, text[end:]])
