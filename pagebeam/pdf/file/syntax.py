"""PDF's object syntax. A name is a `str`, a string is `bytes`, and the rest are the Python types that one expects."""

import re
from collections.abc import Callable

import cython
from cython.cimports.libc.string import memchr

MAX_NESTING = cython.declare(cython.int, 200)  # Of arrays and dictionaries; far below what the stack holds.
MAX_DIGITS = cython.declare(cython.int, 18)  # What 64 bits hold.

_ESCAPE = re.compile(rb"\\([0-7]{1,3}|\r\n|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"\r\n": b"", b"\r": b"", b"\n": b""}
_NAME_ESCAPE = re.compile(rb"#([0-9a-fA-F]{2})")
_NOT_HEX = re.compile(rb"[^0-9a-fA-F]")
_END = cython.declare(object, object())
# Most names are one of a few, so each is remembered under a hash of its spelling, and made only once.
NAME_SLOTS = cython.declare(cython.int, 1023)
_spellings = cython.declare(list[bytes], [b""] * NAME_SLOTS)
_names = cython.declare(list[str], [""] * NAME_SLOTS)


class DamageError(Exception):
    """The file breaks the format. The message ends a sentence such as "The page's content ..."."""


class Ref(int):
    """A reference to the object with this number."""

    __slots__ = ()


@cython.cfunc
@cython.inline
def _is_space(byte: cython.int) -> cython.bint:
    return byte in b" \n\r\t\f\0"


@cython.cfunc
@cython.inline
def _is_regular(byte: cython.int) -> cython.bint:
    return byte not in b" \n\r\t\f\0/<>[]()%"


@cython.cfunc
@cython.inline
def _is_digit(byte: cython.int) -> cython.bint:
    return byte in b"0123456789"


@cython.final
@cython.no_gc
@cython.cclass
class Parser:
    """Reads values from a stretch of a file, passing over junk as viewers do. Raises EOFError if it is too short."""

    def __init__(self, data: bytes, start: cython.Py_ssize_t, end: cython.Py_ssize_t, origin: cython.Py_ssize_t = 0):
        """`origin` is where the data lies in the file."""
        self.data = data
        self.chars = data
        self.origin = origin
        self.at = max(start, 0)
        self.end = min(end, len(data))

    def object_header(self) -> tuple[cython.longlong, cython.longlong]:
        """The number and the generation in `12 0 obj`."""
        number: cython.longlong = self.natural()
        generation: cython.longlong = self.natural()
        if generation < 0 or not self.take(b"obj"):
            raise DamageError("is missing")
        return number, generation

    def stream_start(self) -> cython.Py_ssize_t:
        """Where in the file the data of a stream starts, if its keyword comes next, or else 0."""
        if not self.take(b"stream"):
            return 0
        while self._byte() in b" \t":
            self.at += 1
        self.at += self._byte() == ord("\r")
        return self.origin + self.at + (self._byte() == ord("\n"))

    def table_entry(self) -> cython.Py_ssize_t:
        """The offset in an entry of a cross-reference table, or -1 if the entry is free."""
        offset: cython.longlong = self.natural()
        if self.natural() < 0 or self._peek() not in b"nf":
            raise DamageError("is damaged")
        self.at += 1
        return offset if self.chars[self.at - 1] == ord("n") else -1

    def value(self, decrypt: Callable[[bytes], bytes] | None = None) -> object:
        self.decrypt = decrypt
        found = self._value(0)
        return None if found is _END else found

    def take(self, word: bytes) -> cython.bint:
        """Pass over this word if it comes next."""
        self._peek()
        start: cython.Py_ssize_t = self.at
        letter: cython.uchar
        for letter in word:
            if self._byte() != letter:
                self.at = start
                return False
            self.at += 1
        return True

    def natural(self) -> cython.Py_ssize_t:
        """The digits that come next, or -1 if none do."""
        if not _is_digit(self._peek()):
            return -1
        start: cython.Py_ssize_t = self.at
        total: cython.longlong = 0
        while _is_digit(self._byte()) and self.at - start < MAX_DIGITS:
            total = total * 10 + self._byte() - ord("0")
            self.at += 1
        return total

    def _byte(self) -> cython.int:
        if self.at >= self.end:
            raise EOFError
        return self.chars[self.at]

    def _peek(self) -> cython.int:
        """The next byte that is neither white space nor in a comment."""
        while True:
            byte: cython.int = self._byte()
            if byte == ord("%"):
                while self._byte() not in b"\r\n":
                    self.at += 1
            elif _is_space(byte):
                self.at += 1
            else:
                return byte

    def _value(self, depth: cython.int) -> object:
        byte: cython.int = self._peek()
        if _is_regular(byte):
            return self._word()
        self.at += 1
        if byte == ord("/"):
            return self._name()
        if byte == ord("("):
            return self._decrypted(self._literal())
        if byte == ord("<") and self._byte() != ord("<"):
            return self._decrypted(self._hex())
        if byte == ord(">") and self._byte() == ord(">"):
            self.at += 1
        if byte not in b"<[":
            return None if byte == ord(")") else _END
        if depth > MAX_NESTING:
            raise DamageError("nests too deeply")
        return self._array(depth + 1) if byte == ord("[") else self._dictionary(depth + 1)

    def _array(self, depth: cython.int) -> list[object]:
        items: list[object] = []
        while (item := self._value(depth)) is not _END:
            items.append(item)
        return items

    def _dictionary(self, depth: cython.int) -> dict[str, object]:
        self.at += 1
        entries: dict[str, object] = {}
        while (key := self._value(depth)) is not _END:
            if isinstance(key, str):
                if (value := self._value(depth)) is _END:
                    break
                entries[key] = value
        return entries

    def _word(self) -> object:
        start: cython.Py_ssize_t = self.at
        whole: cython.longlong = self.natural()
        if whole >= 0 and not _is_regular(self._byte()):
            return Ref(whole) if self._ends_reference() else whole
        self.at = start
        if self._byte() in b"0123456789+-.":
            return self._number()
        if self.take(b"endobj") or self.take(b"stream"):  # Its containers were left open.
            self.at = start
            return _END
        if self.take(b"obj"):
            raise DamageError("runs into the next object")
        found = True if self.take(b"true") else False if self.take(b"false") else None
        while _is_regular(self._byte()):
            self.at += 1
        return found

    def _number(self) -> object:
        """As much of a token as makes a number."""
        sign: cython.int = -1 if self._byte() == ord("-") else 1
        self.at += self._byte() in b"+-"
        whole: cython.longlong = self.natural() if _is_digit(self._byte()) else 0
        digits: float = whole
        scale: float = 1.0
        is_real: cython.bint = self._byte() == ord(".")
        self.at += is_real
        while is_real and _is_digit(self._byte()) and scale < 1e18:
            digits, scale = digits * 10 + self._byte() - ord("0"), scale * 10
            self.at += 1
        while _is_regular(self._byte()):
            self.at += 1
        if is_real:
            return sign * digits / scale
        return sign * whole

    def _ends_reference(self) -> cython.bint:
        start: cython.Py_ssize_t = self.at
        if self.natural() >= 0 and self._peek() == ord("R"):
            self.at += 1
            if not _is_regular(self._byte()):
                return True
        self.at = start
        return False

    def _name(self) -> str:
        start: cython.Py_ssize_t = self.at
        slot: cython.size_t = 0
        while _is_regular(self._byte()):
            slot = slot * 31 + self._byte()
            self.at += 1
        slot %= NAME_SLOTS
        known: bytes = _spellings[slot]
        if len(known) != self.at - start or not self.data.startswith(known, start):
            spelling = self.data[start : self.at]
            name = (_NAME_ESCAPE.sub(_unescape_name, spelling) if b"#" in spelling else spelling).decode("latin-1")
            _spellings[slot], _names[slot] = spelling, name
        return _names[slot]

    def _literal(self) -> bytes:
        start: cython.Py_ssize_t = self.at
        depth: cython.int = 1
        while depth:
            byte: cython.int = self._byte()
            self.at += 2 if byte == ord("\\") else 1
            depth += (byte == ord("(")) - (byte == ord(")"))
        text = self.data[start : self.at - 1]
        return _ESCAPE.sub(_unescape, text) if b"\\" in text else text

    def _hex(self) -> bytes:
        start: cython.Py_ssize_t = self.at
        while self._byte() != ord(">"):
            self.at += 1
        self.at += 1
        return from_hex(self.data[start : self.at])

    def _decrypted(self, text: bytes) -> bytes:
        return text if self.decrypt is None else self.decrypt(text)


def _unescape(match: re.Match[bytes]) -> bytes:
    code = match[1]
    return bytes([int(code, 8) & 0xFF]) if code[0] in b"01234567" else _ESCAPED.get(code, code)


def _unescape_name(match: re.Match[bytes]) -> bytes:
    return from_hex(match[1])


def from_hex(text: bytes) -> bytes:
    digits = _NOT_HEX.sub(b"", text).decode()
    return bytes.fromhex(digits + "0" * (len(digits) % 2))


def used_resources(content: bytes) -> tuple[set[str], set[str]]:
    """The names in a content stream's `/Name 12 Tf`, which selects a font, and in its `/Name Do`, which draws."""
    fonts: set[str] = set()
    drawn: set[str] = set()
    parser: Parser = Parser(content, 0, len(content))  # The NUL that follows any bytes ends each look ahead.
    while slash := memchr(cython.address(parser.chars[parser.at]), ord("/"), parser.end - parser.at):
        start: cython.Py_ssize_t = cython.cast(cython.size_t, slash) - cython.cast(cython.size_t, parser.chars) + 1
        at: cython.Py_ssize_t = start
        while _is_regular(parser.chars[at]):
            at += 1
        while parser.chars[at] in b" \n\r\t0123456789+-.":
            at += 1
        parser.at = start
        if parser.chars[at] == ord("T") and parser.chars[at + 1] == ord("f"):
            fonts.add(parser._name())
        elif (
            parser.chars[at] == ord("D") and parser.chars[at + 1] == ord("o") and not _is_regular(parser.chars[at + 2])
        ):
            drawn.add(parser._name())
    return fonts, drawn
