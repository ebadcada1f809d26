"""The object parser and the filters."""

import base64
import zlib
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagebeam.pdf.file.filters import decode
from pagebeam.pdf.file.strings import decode_date
from pagebeam.pdf.file.syntax import DamageError, Parser, Ref, used_resources
from pagebeam.pdf.file.update import serialise

TOKENS = [*b"<< >> [ ] ( ) < > / \\ % # R 1 . - a obj Tf Do".split(), b" ", b"\n"]
NAMES = st.text(st.characters(max_codepoint=255))
NUMBERS = st.integers(-(10**17), 10**17) | st.integers(-(10**6), 10**6).map(lambda whole: whole / 8)
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.integers(1, 10**6).map(Ref) | st.binary() | NAMES,
    lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner),
)


def parse(data):
    data += b" endobj "
    return Parser(data, 0, len(data)).value()


@given(VALUES)
def test_what_is_written_is_read_back(value):
    assert serialise(parse(serialise(value))) == serialise(value)
    assert parse(serialise(value)) == value


@given(st.lists(st.sampled_from(TOKENS)).map(b"".join))
def test_junk_raises_only_known_errors(data):
    with suppress(DamageError, EOFError):
        parse(data)
    assert all(isinstance(name, str) for names in used_resources(data) for name in names)


@pytest.mark.parametrize(
    ("data", "value"),
    [
        (b"(a (b) \\) \\101\\n\\\r\nc)", b"a (b) ) A\nc"),
        (b"<4 1 4>", b"A@"),
        (b"[1 2 0 R -.5 +3. % a comment\n/A#20b]", [1, 2, -0.5, 3.0, "A b"]),
        (b"<</A 1 junk /B[true", {"A": 1, "B": [True]}),
    ],
)
def test_syntax(data, value):
    assert parse(data) == value


@given(st.binary())
def test_filters(data):
    for name, encoded in [
        ("FlateDecode", zlib.compress(data)),
        ("ASCII85Decode", base64.a85encode(data, wrapcol=20) + b"~>"),
        ("ASCIIHexDecode", data.hex(" ").encode() + b">"),
        ("RunLengthDecode", b"".join(bytes([0, byte]) for byte in data) + b"\x80"),
    ]:
        assert decode(encoded, name, 1 << 20) == data


@pytest.mark.parametrize(
    ("text", "date"),
    [("D:2021", "2021-01-01T00:00:00"), ("D:20210304050607Z00'00'", "2021-03-04T05:06:07+00:00"), ("D:20211399", None)],
)
def test_dates(text, date):
    assert decode_date(text) == date
