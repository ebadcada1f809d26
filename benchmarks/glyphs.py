"""Strips the Unicode maps and glyph names from a set's embedded fonts, and counts the characters that come back.

python -m benchmarks.glyphs documents formulas
"""

import io
import random
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import click
import pikepdf
from fontTools import agl
from fontTools.cffLib import CFFFontSet
from fontTools.encodings.StandardEncoding import StandardEncoding
from fontTools.misc import eexec
from fontTools.ttLib import TTFont
from pikepdf import Dictionary, Name
from rapidfuzz.distance import Levenshtein

from benchmarks.accuracy import PARTS, pdfs_of
from pagebeam.content.items import Word
from pagebeam.inputs.reader import open_reader
from pagebeam.ocr.garbled_fonts import find_garbled
from pagebeam.pdf.document import open_document
from pagebeam.records.options import Options
from pagebeam.sources.source import source_at

EEXEC_KEY = 55665
CODECS = {"/WinAnsiEncoding": "cp1252", "/MacRomanEncoding": "mac_roman"}
LIGATURES = {0xFB01: "fi", 0xFB02: "fl"}


def strip(path: Path, out: Path, *, shuffle: bool) -> None:
    """With `shuffle`, the codes of one-byte fonts are mixed up too, so that they hint at nothing."""
    with pikepdf.open(path) as pdf:
        fonts = [item for item in pdf.objects if isinstance(item, Dictionary) and item.get("/Type") == Name.Font]
        programs: dict[object, list[str]] = {}
        orders = {}
        for font in fonts:
            descriptor = (font.get("/DescendantFonts") or [font])[0].get("/FontDescriptor", {})
            key = next((key for key in ("/FontFile", "/FontFile2", "/FontFile3") if key in descriptor), None)
            if key is None and font.Subtype != Name.Type3:
                continue
            if "/ToUnicode" in font:
                del font.ToUnicode
            if key == "/FontFile2":
                _strip_true_type(descriptor[key], keep_codes=font.Subtype == Name.TrueType)
            elif font.Subtype in (Name.Type1, Name.Type3):
                if key and (program := descriptor[key]).objgen not in programs:
                    programs[program.objgen] = (_strip_type1 if key == "/FontFile" else _strip_compact)(program)
                orders[font.objgen] = _renumber(font, programs[descriptor[key].objgen] if key else [], shuffle=shuffle)
        for holder in pdf.objects:
            if shuffle and isinstance(holder, pikepdf.Stream) and holder.get("/Subtype") == Name.Form:
                holder.write(_recoded(holder, orders))
        for page in pdf.pages if shuffle else ():
            page.Contents = pdf.make_stream(_recoded(page, orders))
        pdf.save(out)


def _numbered(name: str) -> str:
    return name if name == ".notdef" else f"g{int.from_bytes(name.encode()) % 999_983}"


def _strip_type1(program: pikepdf.Stream) -> list[str]:
    """Renames its glyphs, and returns the old name of each code."""
    data, start = program.read_bytes(), int(program.Length1)
    names = list(StandardEncoding) if b"StandardEncoding def" in data[:start] else [".notdef"] * 256
    for code, name in re.findall(rb"dup (\d+) ?/(\S+) put", data[:start]):
        names[int(code)] = name.decode()

    def rename(match: re.Match[bytes]) -> bytes:
        return b"/" + _numbered(match[1].decode("latin-1")).encode()

    clear = re.sub(rb"/(\S+)(?= put)", rename, data[:start])
    private, marker, glyphs = eexec.decrypt(data[start : start + int(program.Length2)], EEXEC_KEY)[0].partition(
        b"/CharStrings"
    )
    hidden = eexec.encrypt(private + marker + re.sub(rb"/([\w.]+)(?= \d+ (?:RD|-\|) )", rename, glyphs), EEXEC_KEY)[0]
    program.write(clear + hidden + data[start + int(program.Length2) :])
    program.Length1, program.Length2 = len(clear), len(hidden)
    return names


def _strip_compact(program: pikepdf.Stream) -> list[str]:
    fonts, holder = CFFFontSet(), TTFont(recalcBBoxes=False)
    fonts.decompile(io.BytesIO(program.read_bytes()), holder)
    font = fonts[0]
    names = list(font.Encoding if isinstance(font.Encoding, list) else StandardEncoding)
    font.CharStrings.charStrings = {_numbered(name): glyph for name, glyph in font.CharStrings.charStrings.items()}
    font.charset, font.Encoding = list(map(_numbered, font.charset)), "StandardEncoding"
    fonts.compile(out := io.BytesIO(), holder)
    program.write(out.getvalue())
    return names


def _strip_true_type(program: pikepdf.Stream, *, keep_codes: bool) -> None:
    """A table is lost when its tag is. A font with one-byte codes needs its `cmap` to be drawn at all."""
    data = program.read_bytes()
    end = 12 + 16 * int.from_bytes(data[4:6])
    tags = data[:end].replace(b"post", b"posx")
    program.write((tags if keep_codes else tags.replace(b"cmap", b"cmax")) + data[end:])


def _renumber(font: Dictionary, own: list[str], *, shuffle: bool) -> bytes:
    """Gives the font an encoding of meaningless names. Returns the new code of each old one."""
    encoding = font.get("/Encoding", Dictionary())
    base = encoding.get("/BaseEncoding") if isinstance(encoding, Dictionary) else encoding
    names = list(own) or [".notdef"] * 256
    if codec := CODECS.get(str(base)):
        known = agl.UV2AGL | LIGATURES
        names = [known.get(ord(character), ".notdef") for character in bytes(range(256)).decode(codec, "replace")]
    code = 0
    for item in encoding.get("/Differences", []) if isinstance(encoding, Dictionary) else []:
        if isinstance(item, int):
            code = item
        else:
            names[code], code = str(item)[1:], code + 1
    order = [code for code in range(256) if code != 32]  # Word spacing goes by this code.
    if shuffle:
        random.Random(0).shuffle(order)
    order.insert(32, 32)
    old = sorted(range(256), key=order.__getitem__)
    widths = dict(enumerate(font.Widths, int(font.FirstChar)))
    font.FirstChar, font.LastChar, font.Widths = 0, 255, [widths.get(code, 0) for code in old]
    font.Encoding = Dictionary(Differences=[0, *(Name("/" + _numbered(names[code])) for code in old)])
    if "/CharProcs" in font:
        font.CharProcs = {"/" + _numbered(name[1:]): glyph for name, glyph in font.CharProcs.items()}
    return bytes(order)


def _recoded(holder: pikepdf.Object, orders: dict[object, bytes]) -> bytes:
    fonts, order, saved, steps = holder.get("/Resources", {}).get("/Font", {}), None, [], []

    def recode(item: object) -> object:
        if isinstance(item, pikepdf.Array):
            return pikepdf.Array(map(recode, item))
        return pikepdf.String(bytes(item).translate(order)) if isinstance(item, pikepdf.String) else item

    for step in pikepdf.parse_content_stream(holder):
        operator = str(step.operator)
        if operator == "Tf":
            order = orders.get(fonts[step.operands[0]].objgen)
        elif operator == "q":
            saved.append(order)
        elif operator == "Q" and saved:
            order = saved.pop()
        is_text = operator in ("Tj", "TJ", "'", '"')
        steps.append(([recode(item) for item in step.operands], step.operator) if is_text else step)
    return pikepdf.unparse_content_stream(steps)


def pages_of(path: Path) -> Iterator[list[Word]]:
    """Each page's words in the order in which they are drawn, which leaves layout out of the measure.

    Formulas are left out of it too, since their linear form adds characters that no glyph has.
    """
    options = Options()
    with (
        patch("pagebeam.pdf.pdfium.content.may_have_formulas", return_value=False),
        closing(open_reader(source_at(str(path)), options, whole=True)) as reader,
        closing(open_document(reader, options)) as document,
    ):
        for index in range(document.page_count):
            with document.page(index) as page:
                yield page.content().words


def characters(words: list[Word]) -> list[tuple[str, float]]:
    """With their confidences. A styled letter, such as a formula's italic x, counts as the plain one."""
    return [(part, word.confidence) for word in words for part in unicodedata.normalize("NFKC", word.text).strip()]


def compare(original: Path, stripped: Path, tally: Counter[str], mistakes: Counter[tuple[str, str]]) -> None:
    for before, after in zip(pages_of(original), pages_of(stripped), strict=True):
        truth, read = characters(before), characters(after)
        expected, found = ("".join(character for character, _ in side) for side in (truth, read))
        tally.update(pages=1, characters=len(truth), for_ocr=bool(find_garbled(after)[0]))
        for kind, start, end, first, last in Levenshtein.opcodes(expected, found):
            if kind == "equal":
                tally["right"] += end - start
            else:
                mistakes[expected[start:end][:8], found[first:last][:8]] += max(end - start, last - first)
            for _, confidence in read[first:last]:
                band = "sure" if confidence >= 0.9 else "unsure"
                tally.update({band: 1, f"{band} right": kind == "equal"})


@click.command(help=__doc__)
@click.argument("sets", nargs=-1, required=True)
@click.option("--corpus", envvar="PAGEBEAM_CORPUS", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS[:2], help="What to score.")
@click.option("--shuffle", is_flag=True, help="Mix up the fonts' codes too.")
@click.option("--worst", default=0, help="List this many of the commonest mistakes in the tuned documents.")
@click.option("--out", type=Path, default="out/glyphs", help="Where the stripped PDFs go.")
def main(sets: list[str], corpus: Path, parts: list[str], shuffle: bool, worst: int, out: Path) -> None:
    for name in sets:
        (folder := out / f"{name}{'-shuffled' * shuffle}").mkdir(parents=True, exist_ok=True)
        for part in parts:
            tally: Counter[str] = Counter()
            mistakes: Counter[tuple[str, str]] = Counter()
            for pdf in pdfs_of(corpus / name, part):
                if not (folder / pdf.name).exists():
                    strip(pdf, folder / pdf.name, shuffle=shuffle)
                compare(pdf, folder / pdf.name, tally, mistakes)
            print(
                f"{name} {part}: {tally['right'] / tally['characters']:.2%} of {tally['characters']:,} characters;",
                f"{tally['for_ocr']} of {tally['pages']} pages still need OCR;",
                *(f"{tally[f'{band} right']:,} of {tally[band]:,} {band} are right." for band in ("sure", "unsure")),
            )
            if worst and part == "tuned":
                print(*(f"{old!r}>{new!r} {count}" for (old, new), count in mistakes.most_common(worst)), sep=", ")


if __name__ == "__main__":
    main()
