"""Decoding streams. Unlike a viewer's decoders, these say when their input is damaged."""

from collections.abc import Iterable

import cython
from zlib_ng import zlib_ng as zlib  # Twice as fast as the standard library's, and every page passes through it.

from pagebeam.pdf.file.syntax import DamageError, from_hex

FLATE = ("FlateDecode", "Fl")
_FLUSHED = b"\0\0\xff\xff"  # How a stream ends whose writer flushed it and never closed it.
_TIFF_PREDICTOR, _FIRST_PNG_PREDICTOR = 2, 10
_MAX_ROW_BITS = 1 << 40  # Keeps the arithmetic within 64 bits.


class TooLargeError(DamageError):
    """A stream decodes to more than the limit."""


def decode(data: bytes, name: str, limit: int) -> bytes:
    if name in FLATE:
        return _inflate(data, limit)
    if name in ("ASCII85Decode", "A85"):
        return _from_base85(data)
    if name in ("ASCIIHexDecode", "AHx"):
        return from_hex(data.partition(b">")[0])
    if name == "Crypt":
        return data
    return _decode_rare(data, name)


def _decode_rare(data: bytes, name: str) -> bytes:
    from pdfminer.lzw import lzwdecode
    from pdfminer.runlength import rldecode

    decoders = {"LZWDecode": lzwdecode, "LZW": lzwdecode, "RunLengthDecode": rldecode, "RL": rldecode}
    try:
        return decoders[name](data)
    except (LookupError, RuntimeError, StopIteration):
        raise DamageError("cannot be decoded") from None


def _inflate(data: bytes, limit: int) -> bytes:
    # Writers leave out the checksum, so a missing one is let pass; zlib alone would not tell that from a lost end.
    inflater = zlib.decompressobj()
    try:
        plain = inflater.decompress(data, limit + 1)
        if len(plain) > limit:
            raise TooLargeError(f"inflates to more than {limit >> 20} MB")
        if not inflater.eof and data.strip() and _FLUSHED not in data[-6:] and not _has_last_block(data):
            raise DamageError("is cut short")
    except zlib.error:  # type: ignore[misc]
        raise DamageError("is damaged") from None
    return plain


def inflated_size(chunks: Iterable[bytes]) -> int:
    """The size of a compressed stream, found without holding all of it."""
    inflater = zlib.decompressobj()
    try:
        return sum([len(inflater.decompress(chunk)) for chunk in chunks if not inflater.eof])
    except zlib.error:  # type: ignore[misc]
        raise DamageError("is damaged") from None


def _has_last_block(data: bytes) -> bool:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    inflater.decompress(data[2:])
    return inflater.eof


def _from_base85(data: bytes) -> bytes:
    """The standard library's decoder would take longer than PDFium takes for the whole page."""
    digits: bytes = data.partition(b"~")[0].translate(None, b" \t\r\n\f\0").replace(b"z", b"!!!!!")
    padding: cython.Py_ssize_t = -len(digits) % 5
    digits += b"u" * padding
    plain: bytearray = bytearray(len(digits) // 5 * 4)
    group: cython.Py_ssize_t
    place: cython.int
    for group in range(len(digits) // 5):
        total: cython.longlong = 0
        for place in range(5):
            digit: cython.int = digits[group * 5 + place]
            total = total * 85 + digit - ord("!")
        for place in range(4):
            plain[group * 4 + place] = total >> (24 - 8 * place) & 0xFF
    return bytes(plain[: len(plain) - padding])


def undo_predictor(data: bytes, predictor: int, columns: int, colors: int, bits: int) -> bytes:
    """A row has `columns` pixels, each of `colors` samples of `bits` bits. The last row may be short."""
    if predictor != _TIFF_PREDICTOR and predictor < _FIRST_PNG_PREDICTOR:
        return data
    if min(columns, colors) < 1 or bits not in (1, 2, 4, 8, 16) or columns * colors * bits > _MAX_ROW_BITS:
        raise DamageError("is damaged")
    if predictor == _TIFF_PREDICTOR:
        return _undo_tiff(data, columns * colors * bits, colors * bits, bits)
    return _undo_png(data, (columns * colors * bits + 7) // 8, (colors * bits + 7) // 8)


@cython.cfunc
def _undo_tiff(data: bytes, row_bits: cython.Py_ssize_t, pixel_bits: cython.Py_ssize_t, bits: cython.int) -> bytes:
    """Each sample is stored as its difference from the pixel to its left. Places here count bits."""
    plain: bytearray = bytearray(data)
    plain.append(0)  # A sample is read and written as part of two bytes.
    row: cython.Py_ssize_t = 0
    while row < 8 * len(data):
        at: cython.Py_ssize_t = row + pixel_bits
        while at + bits <= min(row + row_bits, 8 * len(data)):
            stored: cython.int = _sample(plain, at, bits)
            total: cython.int = (stored + _sample(plain, at - pixel_bits, bits)) % (1 << bits)
            change: cython.int = (stored ^ total) << (16 - bits - at % 8)
            plain[at // 8] ^= change >> 8
            plain[at // 8 + 1] ^= change & 0xFF
            at += bits
        row += (row_bits + 7) // 8 * 8
    plain.pop()
    return bytes(plain)


@cython.cfunc
def _sample(data: bytearray, at: cython.Py_ssize_t, bits: cython.int) -> cython.int:
    pair: cython.int = data[at // 8] << 8 | data[at // 8 + 1]
    return (pair >> (16 - bits - at % 8)) % (1 << bits)


@cython.cfunc
def _undo_png(data: bytes, width: cython.Py_ssize_t, step: cython.Py_ssize_t) -> bytes:
    rows: cython.Py_ssize_t = (len(data) + width) // (width + 1)
    plain: bytearray = bytearray(len(data) - rows)
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for row in range(rows):
        kind: cython.int = data[row * (width + 1)]
        for column in range(min(width, len(plain) - row * width)):
            at: cython.Py_ssize_t = row * width + column
            left: cython.int = plain[at - step] if column >= step else 0
            above: cython.int = plain[at - width] if row else 0
            corner: cython.int = plain[at - width - step] if row and column >= step else 0
            stored: cython.int = data[at + row + 1]
            plain[at] = (stored + _predicted(kind, left, above, corner)) & 0xFF
    return bytes(plain)


@cython.cfunc
def _predicted(kind: cython.int, left: cython.int, above: cython.int, corner: cython.int) -> cython.int:
    if kind < 4:
        return 0 if kind == 0 else left if kind == 1 else above if kind == 2 else (left + above) // 2
    to_left: cython.int = abs(above - corner)
    to_above: cython.int = abs(left - corner)
    to_corner: cython.int = abs(left + above - 2 * corner)
    return left if to_left <= to_above and to_left <= to_corner else above if to_above <= to_corner else corner
