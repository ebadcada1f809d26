"""What the codes of the well-known symbol fonts show. Windows puts those codes in a private-use page."""

import re
from functools import lru_cache

SYMBOL_AREA = 0xF000
EMPTY_BOX, TICKED_BOX = "☐", "☒"

Table = dict[int, str]


def _runs(*runs: tuple[int, str]) -> Table:
    return {first + place: character for first, run in runs for place, character in enumerate(run)}


SYMBOL = _runs(
    (0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
    (0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪"),
    (0xF1, "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
)
# Pictures that are left out of the next four tables nearly always serve as bullets.
WINGDINGS = _runs(
    (0x21, "✏✂✁"),
    (0x28, "☎✆✉✉"),
    (0x36, "⌛"),
    (0x3F, "✍✍✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄✝✞✝✠✡☪☯ॐ☸♈♉♊♋♌♍♎♏♐♑♒♓&&●○■☐☐❑❒◆◆◆❖◆☒⌂⌘❀✿“”"),
    (0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    (0xA1, "○○○"),
    (0xA7, "▪☐"),
    (0xAB, "★"),
    (0xD8, "➢"),
    (0xDF, "←→↑↓↖↗↙↘⬅➔⬆⬇⬉⬈⬋⬊⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂□▫✗✓☒☒"),
)
_WINGDINGS_2 = _runs(
    (0x27, "☎✆"),
    (0x2A, "☐"),
    (0x30, "☐"),
    (0x35, "☐"),
    (0x4F, "✗✓☒☒☒☒⊗⊗"),
    (0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    (0x98, "●○○○"),
    (0xA0, "▪■■☐☐"),
    (0xAE, "◆◇"),
    (0xE9, "★★"),
)
_WINGDINGS_3 = _runs((0x21, "←→↑↓↖↗↙↘"), (0x31, "↔↕"), (0x66, "←→↑↓↖↗↙↘↔↕▲▼△▽◄►◁▷"), (0x7D, "►"), (0x81, "▲▼◄►"))
_WEBDINGS = _runs((0x33, "◄►▲▼"), (0x3C, "■●"), (0x61, "✓"), (0x63, "☐"), (0x67, "■"), (0x6E, "●"), (0x72, "✗"))
# Unicode's Dingbats block is this font, in its order, but for the characters that Unicode had already.
_ZAPF_DINGBATS = {
    **{code: chr(0x2700 + code - 0x20) for code in range(0x21, 0x7F)},
    **{code: chr(0x2760 + code - 0xA0) for code in range(0xA1, 0xFF)},
    **_runs((0x25, "☎"), (0x2A, "☛☞"), (0x48, "★"), (0x6C, "●"), (0x6E, "■"), (0x73, "▲▼◆"), (0x77, "◗")),
    **_runs((0xA8, "♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩"), (0xD5, "→↔↕")),
}
# The equation editor's font: accents, dots and a few signs.
_MT_EXTRA = _runs((0x24, "ˆ˜˙"), (0x49, "∩"), (0x4B, "…⋯⋮⋰⋱"), (0x55, "∪"), (0x68, "ℏ"), (0x6C, "ℓ∓"), (0x6F, "∘≺"))

# Adobe's own private codes, which PDFium gives for some glyph names.
ADOBE_PRIVATE = {
    **{0xF700 + code: chr(code) for code in [*b"!$&0123456789?abcdefghijklmnopqrstuvwxyz", *range(0xE0, 0x100)]},
    **_runs((0xF6BE, "ȷ"), (0xF6D9, "©®™1"), (0xF8E5, "‾⏐⎯®©™⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭")),
}

_DINGBAT_FONTS = {
    r"w[ie]ngdings\W?2": _WINGDINGS_2,
    r"w[ie]ngdings\W?3": _WINGDINGS_3,
    r"w[ie]ngdings": WINGDINGS,
    r"webdings": _WEBDINGS,
}
_SYMBOL_FONTS = {
    r"^(?:symbol(?:mt|ps|std|neu|prop|$|[^a-z])|standardsym)": SYMBOL,
    r"zapf\W?dingbats|^dingbats|monotype\W?sorts": _ZAPF_DINGBATS,
    r"^mt\W?extra": _MT_EXTRA,
}


@lru_cache(maxsize=256)
def is_dingbats(font: str) -> bool:
    """Whether the font holds only pictures, so that even its codes that pass for letters are none."""
    return re.search(r"(?i)w[ie][nb]g?dings", font) is not None


@lru_cache(maxsize=256)
def is_greek(font: str) -> bool:
    """Whether the name is that of a font which has Greek letters where others have Latin ones."""
    return "greek" in font.lower() or symbol_table(font.rpartition("+")[2]).get(SYMBOL_AREA + ord("a")) == "α"


@lru_cache(maxsize=256)
def symbol_table(font: str) -> Table:
    """What this font's glyphs show, by the characters that files give for them. Empty for any other font."""
    for pattern, table in _DINGBAT_FONTS.items():
        if re.search(pattern, font, re.IGNORECASE):
            shown = {code + offset: table.get(code, "•") for code in range(0x21, 0x100) for offset in (0, SYMBOL_AREA)}
            return shown | {SYMBOL_AREA + 0x20: " "}
    for pattern, table in _SYMBOL_FONTS.items():
        if re.search(pattern, font, re.IGNORECASE):
            return {SYMBOL_AREA + code: character for code, character in table.items()}
    return {}
