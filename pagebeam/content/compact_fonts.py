"""The built-in encoding of a font in the Compact Font Format, as Adobe's Technical Note 5176 lays it out.

fontTools reads it too, but takes as long to import for that as ten pages take to read.
"""

import re
from itertools import count, pairwise

STANDARD_STRINGS = 391  # So many names are known by their numbers alone.
_CHARSET, _ENCODING = b"\x0f", b"\x10"
_PREDEFINED = 2  # An offset up to this is the number of a standard table.
_HAS_SUPPLEMENT = 0x80
# In a DICT: an operator, a real number, and integers of three, five, two bytes and one.
_TOKEN = re.compile(
    rb"(?s)(\x0c.|[\0-\x15])|\x1e.*?[%b]|\x1c..|\x1d....|[\xf7-\xfe].|." % re.escape(bytes(range(15, 256, 16)))
)


def glyph_names(program: bytes) -> dict[int, str]:
    """The name of each code's glyph. A standard name is left empty: a PDF engine has mapped such a glyph already."""
    try:
        _, end = _index(program, program[2])
        (top, *_), end = _index(program, end)
        strings, _ = _index(program, end)
        offsets = _last_operands(top)
        if min(offsets.get(_ENCODING, 0), offsets.get(_CHARSET, 0)) <= _PREDEFINED:
            return {}
        numbers = _string_numbers(program, offsets[_ENCODING], offsets[_CHARSET])
        return {
            code: strings[number - STANDARD_STRINGS].decode("latin-1") if number >= STANDARD_STRINGS else ""
            for code, number in numbers.items()
            if number
        }
    except (IndexError, ValueError):  # Subsets break the format's rules in many ways. Then the glyphs' shapes are left.
        return {}


def _number(data: bytes, at: int, size: int = 2) -> int:
    return int.from_bytes(data[at : at + size])


def _index(data: bytes, at: int) -> tuple[list[bytes], int]:
    """The items of an INDEX, and where it ends."""
    if not (length := _number(data, at)):
        return [], at + 2
    size = data[at + 2]
    base = at + 2 + (length + 1) * size
    ends = [base + _number(data, place, size) for place in range(at + 3, base + 1, size)]
    if ends != sorted(ends):
        raise ValueError("The items overlap")
    return [data[start:end] for start, end in pairwise(ends)], ends[-1]


def _last_operands(table: bytes) -> dict[bytes, int]:
    """By operator. Right only for whole numbers that are not negative, as offsets are."""
    operands, value = {}, 0
    for token in _TOKEN.finditer(table):
        first, rest = token[0][0], int.from_bytes(token[0][1:])
        if token[1]:
            operands[token[1]] = value
        else:
            value = rest if first < 32 else first - 139 if first < 247 else (first - 247) * 256 + rest + 108
    return operands


def _string_numbers(data: bytes, encoding: int, charset: int) -> dict[int, int]:
    """Of each code. Both tables list the glyphs in order, one by one (format 0) or in ranges."""
    codes: list[int] = []
    step = 1 + (data[encoding] & 1)
    end = encoding + 2 + step * data[encoding + 1]
    for at in range(encoding + 2, end, step):
        codes += range(data[at], data[at] + _number(data, at + 1, step - 1) + 1)
    numbers: list[int] = []
    for at in count(charset + 1, 2 + data[charset]):
        if len(numbers) >= len(codes):
            break
        first = _number(data, at)
        numbers += range(first, first + min(len(codes), _number(data, at + 2, data[charset]) + 1))
    extra = range(end + 1, end + 1 + 3 * data[end], 3) if data[encoding] & _HAS_SUPPLEMENT else ()
    return dict(zip(codes, numbers, strict=False)) | {data[at]: _number(data, at + 1) for at in extra}
