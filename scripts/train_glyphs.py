"""Trains the glyph classifier on freely licensed fonts from Debian, and measures the usual extents of characters.

python -m scripts.train_glyphs out/fonts
"""

import ctypes
import json
import subprocess
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import pypdfium2
from fontTools.ttLib import TTFont
from msgspec import msgpack
from pypdfium2 import raw

from pagebeam.content.alphabet import ASCII, CHARACTERS, LIGATURES, OTHER
from pagebeam.content.glyph_classifier import MODEL, Layer, Model, features
from pagebeam.content.glyph_image import EM, GlyphImage
from pagebeam.pdf.pdfium.glyph_images import GlyphPainter

# Debian's packages, each named fonts-NAME.
PACKAGES = """cabin cantarell cmu comic-neue crosextra-caladea crosextra-carlito dancingscript dejavu-core
dejavu-extra ebgaramond firacode font-awesome go inconsolata ipafont-gothic katex lato league-spartan liberation2
linuxlibertine lmodern material-design-icons-iconfont nanum noto-core oflb-asana-math open-sans paratype quattrocento
roboto-unhinted sil-charis stix texgyre texgyre-math vollkorn"""
ICON_PACKAGES = ("fonts-font-awesome", "fonts-material-design-icons-iconfont")
SKIPPED_FONTS = ("LinBiolinum_K", "NonUnicode", "Hairline")  # Key caps, private codes, and strokes too thin to draw.
ODD_FONTS = ("KaTeX", "caps", "Dancing", "chorus", "dunh", "STIXSize", "STIXInt", "STIXVar", "quot", "Nanum", "ipag")
SCRIPTS = ("ARABIC", "HEBREW", "DEVANAGARI", "BENGALI", "TAMIL", "THAI", "CJK", "HIRAGANA", "KATAKANA", "HANGUL")
SAME_SHAPE = dict(zip("⎜⎟⎢⎥⎪µ∆Ω∙⋅∣∥▶◀✔✘✕⬜◻◼⚫◦〈〉⟶⟵⟹⟺ħ∖Ð◊", "|||||μΔΩ•·|‖►◄✓✗✗□□■●○⟨⟩→←⇒⇔ℏ\\Đ◇", strict=True))
SAME_SHAPE |= {"\u0302": "ˆ", "\u0303": "˜", **{chr(0xFB00 + n): text for n, text in enumerate(LIGATURES[:5])}}
HANGING = "()[]{}⟨⟩⌊⌋⌈⌉|‖/\\√∑∏∫∮⋃⋂⎛⎝⎞⎠⎡⎣⎤⎦⎧⎨⎩⎫⎬⎭"  # TeX hangs the large ones from the baseline.
EXTENTS = MODEL.with_name("glyph_extents.json")
EXTENT_MARGIN = 0.04  # In ems.

SAMPLES, ASCII_SAMPLES, OTHER_SAMPLES = 450, 1600, 24_000
HIDDEN = (320, 160)
EPOCHS, BATCH, RATE, DECAY, DROPOUT = 10, 512, 2.5e-3, 0.05, 0.1


class Example(NamedTuple):
    font: Path
    glyph: int
    group: str  # Groups are drawn from equally, however many fonts each has.


def fetch(folder: Path) -> list[Path]:
    """Unpacks the packages into the folder. They are not installed, since that would change how pages are drawn."""
    folder.mkdir(parents=True, exist_ok=True)
    fonts = []
    for package in (f"fonts-{name}" for name in PACKAGES.split()):
        if not (folder / package).exists():
            subprocess.run(["apt-get", "download", package], cwd=folder, check=True)
            subprocess.run(["dpkg-deb", "-x", next(folder.glob(f"{package}_*.deb")), folder / package], check=True)
        fonts += sorted(path for path in (folder / package).rglob("*.[ot]tf") if not path.is_symlink())
    return [font for font in fonts if not any(name in font.name for name in SKIPPED_FONTS)]


def labelled(font: TTFont, *, icons: bool) -> Iterator[tuple[str, str, str]]:
    """Each glyph's name, its class, and the kind of form that it is."""
    known, plain = set(CHARACTERS), {}
    for code, name in (font.getBestCmap() or {}).items():
        character = chr(code)
        is_styled = 0x1D400 <= code < 0x1D800 or character in "ℎℬℰℱℋℐℒℳℛ"
        text = SAME_SHAPE.get(character, character)
        if is_styled:  # Compatibility forms would merge the two shapes of some Greek letters.
            text = chr(int(unicodedata.decomposition(character).split()[-1], 16)) if character.isprintable() else ""
        if text in known and not icons:
            plain[name] = text
            yield name, text, "styled" * is_styled
        elif icons and code > 0xE000:
            yield name, OTHER, "icon"
        elif (script := unicodedata.name(character, "-").split()[0]) in SCRIPTS and character.isalpha():
            yield name, OTHER, script
    yield from substitutes(font, plain)
    if "MATH" in font and (variants := font["MATH"].table.MathVariants).VertGlyphCoverage:
        for name, sizes in zip(variants.VertGlyphCoverage.glyphs, variants.VertGlyphConstruction, strict=True):
            if plain.get(name, " ") in HANGING:
                yield from ((size.VariantGlyph, plain[name], "large") for size in sizes.MathGlyphVariantRecord[1:])


def substitutes(font: TTFont, plain: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """Ligatures, small capitals, old-style figures, and the forms for subscripts."""
    table = font["GSUB"].table if "GSUB" in font else None
    records = table.FeatureList.FeatureRecord if table and table.FeatureList else []
    for tag, index in sorted({(item.FeatureTag, index) for item in records for index in item.Feature.LookupListIndex}):
        for part in (getattr(part, "ExtSubTable", part) for part in table.LookupList.Lookup[index].SubTable):
            for first, ligatures in getattr(part, "ligatures", {}).items():
                for ligature in ligatures:
                    if (text := "".join(plain.get(name, "?") for name in [first, *ligature.Component])) in LIGATURES:
                        yield ligature.LigGlyph, text, ""
            for name, other in getattr(part, "mapping", {}).items() if tag in ("smcp", "onum") else ():
                if isinstance(other, str) and (text := plain.get(name, "?")).isalnum() and text.isascii():
                    yield other, text, tag
            for name, others in getattr(part, "alternates", {}).items() if tag == "ssty" else ():
                if name in plain:
                    yield others[0], plain[name], "styled"


def collect(folder: Path) -> dict[str, list[Example]]:
    examples = defaultdict(list)
    for path in fetch(folder):
        package = path.relative_to(folder).parts[0]
        with TTFont(path, lazy=True) as font:
            for name, text, form in labelled(font, icons=package in ICON_PACKAGES):
                family = path.stem.split("-")[0] if "texgyre" in package else package
                group = form if form in ("smcp", "onum") or text == OTHER else f"{family} {form}"
                examples[text].append(Example(path, font.getGlyphID(name), group))
    return examples


def loaded(wanted: list[tuple[str, Example]]) -> Iterator[tuple[object, object, list[tuple[str, Example]]]]:
    """Each font, loaded so that a glyph's code is its number, with its share of the examples."""
    by_font = defaultdict(list)
    for text, example in wanted:
        by_font[example.font].append((text, example))
    for path, share in by_font.items():
        data = path.read_bytes()
        with pypdfium2.PdfDocument.new() as document:
            buffer = (ctypes.c_uint8 * len(data)).from_buffer_copy(data)
            font = raw.FPDFText_LoadFont(document, buffer, len(data), raw.FPDF_FONT_TRUETYPE, True)
            yield document.raw, font, share
            raw.FPDFFont_Close(font)


def distorted(document: object, font: object, text: str, glyph: int, random: np.random.Generator) -> GlyphImage | None:
    """The glyph a little larger, wider, slanted, heavier or lighter, as it might be in another font."""
    size, width = np.exp(random.normal(0, (0.06, 0.1)))
    slant = random.uniform(0.1, 0.25) if text.isalpha() and random.random() < 0.12 else random.normal(0, 0.015)
    with GlyphPainter(document, font, (size * width, 0, size * slant, size)) as painter:
        image = painter.image(glyph)
    if not image or image.is_blank:
        return None
    ink = np.pad(np.frombuffer(image.ink, np.uint8).reshape(-1, image.width), 1)
    chance = random.random()
    if chance < 0.15:
        ink = np.maximum(ink, np.roll(ink, 1, random.integers(2)))
    elif chance < 0.3 and (ink > 150).any():  # A bitmap font.
        ink = (ink > random.integers(50, 150)) * np.uint8(255)
    top = image.top + 1 + round(random.normal(0, 0.015) * EM)
    if text and text in HANGING and (len(ink) > 1.15 * EM or text > "~") and random.random() < 0.5:
        top = round(random.uniform(0, 0.08) * EM)
    elif text == "\u20d7" or (text in "ˆ˜" and text and random.random() < 0.2):
        top = round(random.uniform(0.65, 0.8) * EM)
    return GlyphImage(ink.tobytes(), ink.shape[1], top)


def draw(examples: dict[str, list[Example]], classes: list[str], random: np.random.Generator) -> tuple[np.ndarray, ...]:
    wanted = []
    for text in classes:
        pool = examples[text]
        _, groups, sizes = np.unique([example.group for example in pool], return_inverse=True, return_counts=True)
        weights = sizes[groups] ** -0.8
        count = OTHER_SAMPLES if text == OTHER else ASCII_SAMPLES if text in ASCII else SAMPLES
        wanted += [(text, pool[at]) for at in random.choice(len(pool), count, p=weights / weights.sum())]
    rows, labels, numbers = [], [], {text: number for number, text in enumerate(classes)}
    for document, font, share in loaded(wanted):
        drawn = [
            (text, image) for text, item in share if (image := distorted(document, font, text, item.glyph, random))
        ]
        for start in range(0, len(drawn), 128):
            rows.append(np.array([features(image) for _, image in drawn[start : start + 128]], np.float16))
        labels += [numbers[text] for text, _ in drawn]
    return np.vstack(rows), np.array(labels)


def train(rows: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    """Weights and biases in turn, by AdamW. Scores are adjusted so that no class gains from having more samples."""
    shares = np.log(np.bincount(labels) / len(labels)).astype(np.float32)
    mean = rows[::20].mean(axis=0, dtype=np.float32)
    parameters = []
    for inputs, outputs in pairwise((rows.shape[1], *HIDDEN, len(shares))):
        parameters += [random.normal(0, (2 / inputs) ** 0.5, (inputs, outputs)).astype("f"), np.zeros(outputs, "f")]
    moments = [(np.zeros_like(values), np.zeros_like(values)) for values in parameters]
    batches = len(rows) // BATCH
    for epoch in range(EPOCHS):
        right = 0
        for number, batch in enumerate(random.permutation(len(rows))[: batches * BATCH].reshape(-1, BATCH)):
            layers = [rows[batch].astype("f") - mean]
            layers[0] *= (random.random(layers[0].shape, "f") > DROPOUT) / np.float32(1 - DROPOUT)
            for at in range(0, len(parameters) - 2, 2):
                layers.append(np.maximum(layers[-1] @ parameters[at] + parameters[at + 1], 0))
            scores = layers[-1] @ parameters[-2] + parameters[-1] + shares
            right += np.sum(scores.argmax(axis=1) == labels[batch])
            error = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -25))
            error /= error.sum(axis=1, keepdims=True)
            error[np.arange(BATCH), labels[batch]] -= 1
            gradients = []
            for at in reversed(range(len(layers))):
                gradients[:0] = layers[at].T @ error, error.sum(axis=0)
                error = error @ parameters[2 * at].T * (layers[at] > 0) if at else error
            done = (epoch * batches + number + 1) / (EPOCHS * batches)
            rate = RATE * min(30 * done, 1 - done)
            for values, gradient, (first, second) in zip(parameters, gradients, moments, strict=True):
                gradient += 1e-9  # Numbers that decay to nearly nothing are very slow to work with.
                first += 0.1 * (gradient - first)
                second += 0.01 * (gradient * gradient - second)
                values -= rate * (first / (np.sqrt(second) + 1e-5) + DECAY * values)
        print(f"epoch {epoch + 1}: {right / (batches * BATCH):.1%} of distorted glyphs right", flush=True)
    parameters[1] -= mean @ parameters[0]
    return parameters


def save(classes: list[str], parameters: list[np.ndarray]) -> None:
    layers = []
    for weights, biases in zip(parameters[::2], parameters[1::2], strict=True):
        scales = np.abs(weights).max(axis=0) / 127
        layers.append(Layer(np.rint(weights / scales).astype(np.int8).tobytes(), scales.tolist(), biases.tolist()))
    MODEL.write_bytes(msgpack.encode(Model(classes, layers)))


def measure(examples: dict[str, list[Example]]) -> None:
    """Writes the least and the greatest bottom, top and width of each Latin character, in hundredths of an em."""
    wanted = [
        (text, example)
        for text in CHARACTERS
        if len(text) == 1 and text < "\u0250"
        for example in examples[text]
        if example.group.endswith((" ", "onum")) and not any(name in example.font.name for name in ODD_FONTS)
    ]
    measured = defaultdict(list)
    for document, font, share in loaded(wanted):
        with GlyphPainter(document, font, (1, 0, 0, 1)) as painter:
            for text, example in share:
                left, bottom, right, top = painter.extent(example.glyph)
                measured[text].append((bottom, top, right - left))
    lines = []
    for text, sizes in sorted(measured.items()):
        least, most = np.percentile(sizes, (0.5, 99.5), axis=0)
        if text.isupper() and unicodedata.decomposition(text):  # Ligatures take the codes of accented capitals.
            least[1] = np.percentile(sizes, 15, axis=0)[1]
        bounds = np.rint(100 * np.array([least - EXTENT_MARGIN, most + EXTENT_MARGIN])).astype(int).T.ravel()
        lines.append(f"{json.dumps(text, ensure_ascii=False)}: {bounds.tolist()}")
    EXTENTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


@click.command(help=__doc__)
@click.argument("folder", type=Path)
def main(folder: Path) -> None:
    random, classes = np.random.default_rng(0), [OTHER, *CHARACTERS]
    examples = collect(folder.resolve())
    measure(examples)
    save(classes, train(*draw(examples, classes, random), random))


if __name__ == "__main__":
    main()
