"""A text style, from what a font's name and descriptor say."""

import re
from functools import lru_cache

from pagebeam.content.items import Style
from pagebeam.content.symbol_fonts import is_dingbats
from pagebeam.records.page import ConfidenceSource

# Bits of a font descriptor's /Flags.
FIXED_PITCH = 1
ITALIC = 1 << 6
SMALL_CAPS = 1 << 17
FORCE_BOLD = 1 << 18
STROKED_MODES = (2, 6)  # Filling and then stroking a glyph thickens it: bold without a bold font.

_SUBSET = re.compile(r"^(?:[A-Z]{6}\+)+")
# Beside whole words: foundries' abbreviations, and the names of TeX's Computer Modern families.
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi(?!light)|-medi(?:ital)?$|^(?:cm|sf|ec|tc)\w*?(?:bx|b\d|sx))"
    r"|(?<=[a-z\d])[-.,]?(?:Bd|Blk|Hv|Sb|SB)(?![a-z])|[-.]B[IO]?(?:\+\w+)?$|T[BZ]I?$|-?W[6-9]\b"
)
_NOT_BOLD = re.compile(r"(?i)regu|roman?$|book|light|thin|medium|normal|^(?:cm|sf|lm|ms[ab]m)")
_ITALIC = re.compile(
    r"(?i:ital|obli|slant|kursiv|^(?:cm|sf|ec)\w*?(?:ti|mi|sl|it)\w?\d)|It(?![a-z])|[-.]B?I(?:\+\w+)?$"
)
_MONO = re.compile(
    r"(?i)mono(?!type)|courier|consol|menlo|monaco|typewriter|nimbusmon|code(?:pro|-|$)|lettergothic"
    r"|^(?:cm|sf|ec|tx|t1x)\w{0,2}tt"
)
_SMALL_CAPS = re.compile(r"(?i:smallcaps|caps\d|^cmcsc|^(?:sf|ec)cc)|(?<=[a-z-])SC\d*$")
# Names such as F1, TT2A4o00 and CIDFont+F3, which say nothing of the look.
_ANONYMOUS = re.compile(r"(?:[A-Z]{6}\+)?(?:CIDFont|Adv|MSTT|TT|[A-Z]?\d|[Ff]o?nt|$)")
_CJK_FAMILY = re.compile(r"(?i)cjk|han|noto|pingfang|heiti|songti|kaiti")  # Their SC means Simplified Chinese.


def make_style(font: str, size: float, color: int = 0, mode: int = 0, flags: int = 0) -> Style:
    """The style of text in the font named `font`, whose descriptor has `flags`."""
    name, bold, italic, mono, smallcaps, symbolic = _traits(font, flags)
    style = Style(name, size)
    style.bold = bold or mode in STROKED_MODES
    style.italic = italic
    style.mono = mono
    style.smallcaps = smallcaps
    style.symbolic = symbolic
    style.rendering_mode = mode
    if color:
        style.color = f"#{color:06x}"
    return style


def guessed(style: Style, unmapped: bool) -> Style:
    """The same look, for words whose font does not say which characters they are."""
    twin = Style(style.font, style.size, ConfidenceSource.HEURISTIC)
    twin.bold, twin.italic, twin.mono, twin.smallcaps = style.bold, style.italic, style.mono, style.smallcaps
    twin.color, twin.rendering_mode = style.color, style.rendering_mode
    twin.symbolic, twin.unmapped = style.symbolic, unmapped
    return twin


@lru_cache(maxsize=1024)
def plain_name(font: str) -> str:
    """Without the tag that marks a subset."""
    return "".join(filter(str.isprintable, _SUBSET.sub("", font)))


@lru_cache(maxsize=1024)
def needs_measuring(font: str, flags: int, heavy: bool) -> bool:
    """Whether the name says nothing, or the descriptor claims a weight or a fixed pitch that the name does not."""
    _, bold, _, mono, _, _ = _traits(font, 0)
    claims_bold = (heavy or flags & FORCE_BOLD) and not bold and not _NOT_BOLD.search(_SUBSET.sub("", font))
    return bool(claims_bold or (flags & FIXED_PITCH and not mono) or _ANONYMOUS.match(font))


@lru_cache(maxsize=1024)
def _traits(font: str, flags: int) -> tuple[str, bool, bool, bool, bool, bool]:
    name = plain_name(font)
    heavy = flags & FORCE_BOLD and not _NOT_BOLD.search(name)
    return (
        name,
        bool(heavy or _BOLD.search(name)),
        bool(flags & ITALIC or _ITALIC.search(name)),
        bool(flags & FIXED_PITCH or _MONO.search(name)),
        bool(flags & SMALL_CAPS or (_SMALL_CAPS.search(name) and not _CJK_FAMILY.search(name))),
        is_dingbats(name),
    )
