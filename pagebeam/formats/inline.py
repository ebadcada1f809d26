# cython: infer_types=True
"""One line of Markdown or HTML with its marks, in which the PDF's own text is always text and never markup."""

import re
from functools import lru_cache, partial
from html import escape
from unicodedata import category
from urllib.parse import quote

import cython
from cython.cimports.pagebeam.formats.marks import Mark, make_mark

from pagebeam.formats.marks import Look

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

_STRUCK, _LINK = Look.STRUCK, Look.LINK
_DELIMITERS = {Look.STRUCK: "~~", Look.FORMULA: "$", Look.BOLD: "**", Look.ITALIC: "*", Look.BOLD_ITALIC: "***"}
_TAGS = {
    Look.STRUCK: "<del>{}</del>",
    Look.BOLD: "<b>{}</b>",
    Look.ITALIC: "<i>{}</i>",
    Look.BOLD_ITALIC: "<b><i>{}</i></b>",
}
_ENTITY = re.compile(r"&(?=#?\w{1,32};)")
# GitHub's dialect links a bare address up to the next space, and takes any backslash in it for part of the link.
_ADDRESS = re.compile(r"(?i)(?:(?:https?|ftp)://|www\.)[^ ]*")
_LINK_TRIGGER = re.compile(r"(?i)(?=://)|(?<=www)(?=\.)")
_ESCAPED_DELIMITER = re.compile(r"\\([#~_*$])")
_SAFE_IN_ADDRESS = "%/:?#@!&'+,;=*$[]"  # All else but letters, digits and `_.-~` is percent-encoded.
_BLANKS_IN_HTML = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def inline(text: str, marks: list[Mark]) -> str:
    """The text on one line, with a backslash before each character that could open or close markup."""
    if not (marks and (marks := _writable(text, marks))):
        return _stripped(_plain(text, "", False))
    paired = _paired(text, marks) if _has_address(text) else ""
    parts: list[str] = []
    end = 0
    for mark in marks:
        before = _plain(text[end : mark.start], paired, True)
        if mark.address:
            parts += (
                before[:-1] + "\\!" if before.endswith("!") else before,  # Else the link would be an image.
                _link(text[mark.start : mark.end], mark.address),
            )
        elif mark.latex:
            parts += (before, f"${mark.latex}$")
        else:
            inner, sign = _plain(text[mark.start : mark.end], paired, True), _DELIMITERS[mark.look]
            is_clear = mark.look is not _STRUCK or ((not parts or mark.start > end) and _flanks(text, mark))
            parts += (before, f"{sign}{inner}{sign}" if is_clear else _TAGS[_STRUCK].format(inner))
        end = mark.end
    parts.append(_plain(text[end:], paired, False))
    return _stripped("".join(parts))


def _paired(text: str, marks: list[Mark]) -> str:
    """The delimiters that could find a partner in the line."""
    used = "".join([_DELIMITERS.get(mark.look, "") for mark in marks])
    return "".join([sign for sign in "~_*$" if sign in used or text.count(sign) > 1])


def html_inline(text: str, marks: list[Mark]) -> str:
    """The same for a cell of an HTML table."""
    if not marks:
        return _stripped(_html_text(text))
    parts, end = [], 0
    for mark in _writable(text, marks):
        inner = _html_text(text[mark.start : mark.end])
        parts.append(_html_text(text[end : mark.start]))
        if mark.address:
            parts.append(f'<a href="{escape(_quoted(mark.address))}">{inner}</a>')
        elif mark.latex:
            parts.append(f"${_html_text(mark.latex)}$")
        else:
            parts.append(_TAGS[mark.look].format(inner))
        end = mark.end
    return ("".join(parts) + _html_text(text[end:])).strip()


@cython.cfunc
def _writable(text: str, marks: list[Mark]) -> list[Mark]:
    """The marks, drawn in to where Markdown can open and close them. Emphasis that has no such place is left out."""
    kept: list[Mark] = []
    for mark in marks:
        start: cython.Py_ssize_t = mark.start
        end: cython.Py_ssize_t = mark.end
        while start < end and _is_blank(text, start):
            start += 1
        while start < end and _is_blank(text, end - 1):
            end -= 1
        if start >= end:
            continue
        if mark.look is _LINK:
            start, end = _without_punctuation(text, start, end)
        elif mark.look is not _STRUCK and not mark.latex:
            if not _has_word(text, start, end) and (start > 0 or end < len(text) or not text.isalnum()):
                continue  # A letter alone is a variable, and a sign alone a bullet or a stop.
            while start < end and not _can_flank(text, start, start - 1):
                start += 1
            while start < end and not _can_flank(text, end - 1, end):
                end -= 1
            if start >= end or (kept and kept[-1].end == start) or _has_address(text[start:end]):
                continue
        kept.append(make_mark(start, end, mark.look, mark.address, mark.latex))
    return kept


@cython.cfunc
def _has_word(text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.bint:
    """Whether two letters or digits stand together in this stretch."""
    while start + 1 < end and not (text[start].isalnum() and text[start + 1].isalnum()):
        start += 1
    return start + 1 < end


@cython.cfunc
def _without_punctuation(text: str, start: cython.int, end: cython.int) -> tuple[int, int]:
    """A link marks whole words, and so also the stop or the bracket that touches it."""
    while end - start > 1 and text[end - 1] in ".,;:":
        end -= 1
    opens, closes = text[start] == "(", text[end - 1] == ")"
    if end - start > 2:
        start += opens and ")" not in text[start : end - 1]
        end -= closes and "(" not in text[start:end]
    return start, end


@cython.cfunc
def _is_blank(text: str, at: cython.Py_ssize_t) -> cython.bint:
    return text[at].isspace() or _is_control(text[at])


@cython.cfunc
def _stripped(text: str) -> str:
    return text.strip() if text and (text[0].isspace() or text[-1].isspace()) else text


def _flanks(text: str, mark: Mark) -> bool:
    start, end = mark.start, mark.end
    return _can_flank(text, start, start - 1) and _can_flank(text, end - 1, end)


@cython.cfunc
def _can_flank(text: str, inner: cython.Py_ssize_t, outer: cython.Py_ssize_t) -> cython.bint:
    """Whether every dialect takes a delimiter between the characters at these places to belong to the inner one."""
    if text[inner].isalnum():
        return True
    is_open = not 0 <= outer < len(text) or text[outer] == " " or category(text[outer])[0] == "P"
    return is_open and not _is_blank(text, inner) and text[inner] != "~"


@cython.cfunc
def _link(text: str, address: str) -> str:
    target: str = _quoted(address)
    has_entity = "&" in target and _ENTITY.search(target) is not None
    if text == target and not has_entity:
        return f"<{target}>"
    label = _escaped(text).replace("]", "\\]")
    guard = "\\" if label[0] == "^" else ""  # Else it would be a footnote.
    return f"[{guard}{label}]({_ENTITY.sub('&amp;', target) if has_entity else target})"


@lru_cache(256)
def _quoted(address: str) -> str:
    return quote(address, _SAFE_IN_ADDRESS, errors="replace")


@cython.cfunc
def _plain(text: str, paired: str, is_followed: cython.bint) -> str:
    """`paired` are the delimiters that the rest of the line has. `is_followed` says that markup comes next."""
    escaped = _escaped(text)
    if (escaped is not text or is_followed) and _has_address(text):
        return _ADDRESS.sub(partial(_address, paired, is_followed), escaped)
    return escaped


@cython.cfunc
def _escaped(text: str) -> str:
    """With a backslash before what could open or close markup, and spaces for controls. Else the same object."""
    parts: list[str] | None = None
    start: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t = -1
    for char in text:  # Quicker than indexing, or `enumerate`.
        at += 1
        is_control = _is_control(char)
        if is_control or char in "\\`*[<|~$#" or (char in "_&" and _is_markup(text, at)):
            parts = parts or []
            parts += (text[start:at], " " if is_control else "\\")
            start = at + is_control
    return text if parts is None else "".join(parts) + text[start:]


@cython.cfunc
@cython.inline
def _is_control(char: cython.Py_UCS4) -> cython.bint:
    """Whether a terminal would obey it, or a reader would end a line at it."""
    code = ord(char)  # type: ignore[arg-type]
    return code < 0x20 or 0x7F <= code <= 0x9F or code in (0x2028, 0x2029)


@cython.cfunc
def _has_address(text: str) -> cython.bint:
    at: cython.Py_ssize_t = -1
    for char in text:
        at += 1
        if char == ":" and text.startswith("//", at + 1):
            return True
        if char == "." and at >= 3 and text[at - 1] in "wW" and text[at - 3 : at].lower() == "www":
            return True
    return False


def _address(paired: str, is_followed: bool, match: re.Match[str]) -> str:
    """An escaped address without its backslashes, if none is needed. Else one more keeps it from being linked.

    A `#` means nothing there, and nor does a delimiter that has no partner in the line.
    """
    signs = set(_ESCAPED_DELIMITER.findall(match[0])) - {"#"}
    are_alone = all(sign not in paired and match.string.count("\\" + sign) == 1 for sign in signs)
    bare = _ESCAPED_DELIMITER.sub(r"\1", match[0])
    if are_alone and "\\" not in bare and not (is_followed and match.end() == len(match.string)):
        return bare
    return _LINK_TRIGGER.sub(r"\\", match[0])


@cython.cfunc
def _is_markup(text: str, at: cython.Py_ssize_t) -> cython.bint:
    """Whether this ampersand opens an entity, or this underscore is not inside a word."""
    if text[at] == "&":
        return _ENTITY.match(text, at) is not None
    return not (0 < at < len(text) - 1 and text[at - 1].isalnum() and text[at + 1].isalnum())


@cython.cfunc
def _html_text(text: str) -> str:
    for char in text:
        if char in "<>&" or _is_control(char):
            return escape(_BLANKS_IN_HTML.sub(" ", text), quote=False)
    return text
