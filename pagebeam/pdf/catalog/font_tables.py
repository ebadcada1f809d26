"""What a page's font dictionaries and font programs say of their glyphs, beyond the Unicode that an engine gives."""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar, cast

from pagebeam.content.compact_fonts import glyph_names
from pagebeam.content.fonts import plain_name
from pagebeam.content.glyph_names import spell_name
from pagebeam.content.symbol_fonts import SYMBOL_AREA, symbol_table
from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.objects import Objects
from pagebeam.pdf.file.syntax import DamageError

MAX_FORMS = 2000  # Whose resources are searched for fonts.
REMEMBERED = 4096  # Answers, most of them a glyph's picture.
MAX_STREAM_BYTES = 16 << 20  # A larger program is a whole Chinese font, and is not searched.
MAX_CODES = 0x10000
_MAP_SECTION = re.compile(rb"beginbf(char|range)([^n]*)")
_MAP_TOKEN = re.compile(rb"<([\da-fA-F\s]*)>|\[([^]\[]*)]")
_TYPE1_ENCODING = re.compile(rb"dup\s+(\d{1,3})\s*/(\S+)\s+put")

T = TypeVar("T")

logging.getLogger("fontTools").setLevel(logging.CRITICAL)  # It warns of each oddity, quoting the file.


class PageFonts:
    """PDFium tells a font's name but not which dictionary it is, so all of a page's fonts of that name are asked."""

    def __init__(self, objects: Objects, page: Node, memory: dict[object, Any]) -> None:
        """`memory` is the document's, and keeps what was found out on other pages."""
        self._objects = objects
        self._page = page
        self._memory = memory
        self._maps: dict[str, list[dict[int, list[int]]]] = {}

    def once(self, font: str, question: object, answer: Callable[[], T]) -> T:
        """The answer to a question about a font, worked out once for the document if no other font has that name."""
        nodes = self._by_name.get(font, ())
        if len(nodes) != 1 or not nodes[0].number:
            return answer()
        if (key := (nodes[0].number, question)) not in self._memory:
            if len(self._memory) > REMEMBERED:
                self._memory.clear()
            self._memory[key] = answer()
        return cast(T, self._memory[key])

    def spelled(self, font: str, codes: set[int]) -> dict[int, str]:
        """The text of these codes by their glyphs' names or the font program's tables, where no two fonts disagree."""
        tables = [self._texts(node, codes) for node in self._by_name.get(font, ())]
        tables = [table for table in tables if len(table) == len(codes)] or tables
        texts = {code: {table[code] for table in tables if code in table} for code in codes}
        return {code: text for code, found in texts.items() if len(found) == 1 and (text := found.pop())}

    def codes_of(self, font: str, character: int) -> list[int]:
        """The codes that the font's Unicode map gives this character."""
        if font not in self._maps:
            self._maps[font] = [
                _reversed_map(self._data(node.node("ToUnicode"))) for node in self._by_name.get(font, ())
            ]
        return sorted({code for codes in self._maps[font] for code in codes.get(character, ())})

    def has_map(self, font: str) -> bool:
        return any("ToUnicode" in node for node in self._by_name.get(font, ()))

    def is_composite(self, font: str) -> bool:
        return any("DescendantFonts" in node for node in self._by_name.get(font, ()))

    @cached_property
    def _by_name(self) -> dict[str, list[Node]]:
        fonts: dict[str, list[Node]] = defaultdict(list)
        holders, seen = [self._page.holder("Resources")], set[object]()
        for holder in holders:
            resources = holder.node("Resources")
            for font in _new_entries(resources.node("Font"), seen):
                names = [node.name("BaseFont") for node in [font, *font.nodes("DescendantFonts")]]
                for name in {*names, *map(plain_name, names)}:  # PDFium drops the tags of some subsets.
                    fonts[name].append(font)
            if len(holders) < MAX_FORMS:
                holders += [form for form in _new_entries(resources.node("XObject"), seen) if "Resources" in form]
        return fonts

    def _texts(self, font: Node, codes: set[int]) -> dict[int, str]:
        """An entry for each code that the font has a glyph for, as far as is known. It may be empty."""
        if descendants := font.nodes("DescendantFonts"):
            return self._composite_texts(descendants[0], codes) if "Identity" in font.name("Encoding") else {}
        name, names = font.name("BaseFont"), _differences(font.node("Encoding"))
        descriptor = font.node("FontDescriptor")
        if not codes <= names.keys():
            names = self.once(name, "names", partial(self._built_in_names, descriptor)) | names
        texts = {code: spell_name(names[code], name) for code in codes & names.keys()}
        if len(texts) < len(codes):
            by_glyph, glyphs = _true_type_tables(self._data(descriptor.node("FontFile2")), name)
            texts |= {code: by_glyph.get(glyphs[code], "") for code in (codes - texts.keys()) & glyphs.keys()}
        return texts

    def _built_in_names(self, descriptor: Node) -> dict[int, str]:
        clear_text = self._data(descriptor.node("FontFile")).partition(b"eexec")[0]
        names = {int(code): glyph.decode("latin-1") for code, glyph in _TYPE1_ENCODING.findall(clear_text)}
        return names | glyph_names(self._data(descriptor.node("FontFile3")))

    def _composite_texts(self, font: Node, codes: set[int]) -> dict[int, str]:
        descriptor, numbers = font.node("FontDescriptor"), self._data(font.node("CIDToGIDMap"))
        by_glyph, _ = _true_type_tables(self._data(descriptor.node("FontFile2")), font.name("BaseFont"))
        glyphs = {code: int.from_bytes(numbers[2 * code : 2 * code + 2]) if numbers else code for code in codes}
        return {code: by_glyph.get(glyph, "") for code, glyph in glyphs.items()}

    def _data(self, stream: Node) -> bytes:
        try:
            return self._objects.data(stream, limit=MAX_STREAM_BYTES) if stream.stream else b""
        except DamageError:
            return b""


def _new_entries(table: Node, seen: set[object]) -> Iterator[Node]:
    for node in map(table.child, table.entries.values()):
        if not node.number or node.number not in seen:
            seen.add(node.number)
            yield node


def _differences(encoding: Node) -> dict[int, str]:
    names, code = {}, 0
    for item in map(encoding.resolve, encoding.array("Differences")):
        if isinstance(item, int):
            code = item
        elif isinstance(item, str):
            names[code], code = item, code + 1
    return names


@lru_cache(maxsize=32)
def _reversed_map(data: bytes) -> dict[int, list[int]]:
    """The codes of each single character in a /ToUnicode stream."""
    codes, room = defaultdict(list), MAX_CODES
    for kind, section in _MAP_SECTION.findall(data):
        tokens = [array.replace(b"<", b"").split(b">")[:-1] or [text] for text, array in _MAP_TOKEN.findall(section)]
        values = [
            [int(b"0" + b"".join(text.split()[:4])[:16], 16) for text in token if _is_hex(text)] for token in tokens
        ]
        step = 2 if kind == b"char" else 3
        for entry in filter(all, zip(*[iter(values)] * step, strict=False)):
            first, characters = entry[0][0], entry[-1]
            for place in range(count := max(0, min(entry[-2][0] - first + 1, room))):
                codes[characters[place] if place < len(characters) else characters[0] + place].append(first + place)
            room -= count
    return codes


def _is_hex(text: bytes) -> bool:
    return not text.translate(None, b"0123456789abcdefABCDEF \t\r\n")


@lru_cache(maxsize=4)
def _true_type_tables(program: bytes, font_name: str) -> tuple[dict[int, str], dict[int, int]]:
    """The text of each glyph by its number, and the glyph of each one-byte code."""
    if b"cmap" not in program[:512] and b"post" not in program[:512]:
        return {}, {}
    from fontTools.ttLib import TTFont

    try:
        font = TTFont(io.BytesIO(program), lazy=True)
        numbers = font.getReverseGlyphMap()
        has_names = "post" in font and font["post"].formatType == 2
        texts = {number: spell_name(name) for name, number in numbers.items()} if has_names else {}
        glyphs, symbols = {}, symbol_table(plain_name(font_name))
        for table in font["cmap"].tables if "cmap" in font else ():
            for code, name in sorted(table.cmap.items(), reverse=True):
                number, is_own_code = numbers.get(name, 0), code < 0x100 or code >> 8 == SYMBOL_AREA >> 8
                if is_own_code and (table.isSymbol() or not table.isUnicode()):
                    glyphs[code & 0xFF] = number
                if code in symbols and code >= SYMBOL_AREA:
                    texts[number] = symbols[code]
                elif table.isUnicode() and not table.isSymbol() and chr(code).isprintable():
                    texts[number] = chr(code)
        return texts | {0: ""}, glyphs
    except Exception:  # As above.
        return {}, {}
