"""Decides what each doubtful glyph of a font says, from its shape, its code and the letters that it stands among."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from math import exp, log
from typing import NamedTuple

from pagebeam.content.alphabet import FORMULA_SIGNS, FREQUENCIES, LIGATURES, LOOK_ALIKES, OTHER, SMALL_CAPITALS, TWINS

SUREST = 0.99  # The confidence of a reading that nothing speaks against.
LEAST_CONFIDENCE = 0.3  # Look-alikes share the rest of a reading that is as weak as this.
MAX_UNKNOWN = 0.3  # Of a font's glyphs. With more it is of another script, and its likenesses to ours are chance.
# A claim is overruled if its shape's chance is below the first, and another's is above the second.
STRICT, LENIENT = (1e-3, 0.9), (0.02, 0.5)
SCRAMBLED = 0.5  # If so many of a font's claims are wrong, the rest are not believed either.
FEWEST_SCRAMBLED = 4  # The same holds for a font of few glyphs, if at least so many and nearly all are.
TEXT_FONT = 8  # A font that shows this many different letters sets words.
SAME_ORDER = 0.7  # If this share of a font's glyphs lie at one distance from their ASCII codes, the rest will too.
# A font that hardly ever draws more than a few glyphs in a row sets formulas, where a dash is a minus.
MAX_FORMULA_RUN, FORMULA_RUNS, FORMULA_ODDS = 3, 0.1, 6.0
HINT_ODDS = 300.0
TAKEN_ODDS = 0.1  # That a second glyph of a font shows the same character.
MAX_WITNESSES = 4  # Uses of a glyph are not independent, so more count for no more.
MAX_CONTEXT_ODDS = 100.0  # Names and program code mix capitals, small letters and digits.
# The odds of a kind of character after another: a small letter, a capital, a digit, or anything else.
_ODDS = {"aA": 0.03, "a0": 0.1, "A0": 0.3, "0a": 0.1, "0A": 0.1, "00": 3.0, "aa": 2.0, "AA": 1.5}


class Reading(NamedTuple):
    text: str
    confidence: float


SPACE = Reading(" ", SUREST)


@dataclass(slots=True, eq=False)
class FontGlyph:
    """One glyph of a font, and what is known of it."""

    code: int | None  # None if only its claim is known.
    claim: str = ""  # What the font's map or the glyph's name says.
    hints: str = ""  # Characters that its code or its name suggests.
    chances: dict[str, float] = field(default_factory=dict)  # By its shape. Empty if that was not looked at.
    is_blank: bool = False
    reading: Reading | None = None  # None leaves the claim standing.


Words = list[list[FontGlyph]]


def read_shapes(glyphs: list[FontGlyph], find_words: Callable[[], Words]) -> None:
    """Gives a reading to each of a font's glyphs that has a shape, and no claim or a wrong one."""
    seen = [glyph for glyph in glyphs if glyph.chances]
    unknown = [glyph for glyph in seen if _likeliest(glyph.chances)[0] == OTHER]
    if len(unknown) > max(1, MAX_UNKNOWN * len(seen)):
        seen = [glyph for glyph in seen if not glyph.claim and _likeliest(glyph.chances)[0] in set(glyph.hints)]
    if any(glyph.claim and not _is_known(glyph.claim) and _is_foreign(glyph.claim) for glyph in glyphs):
        seen = [glyph for glyph in seen if _likeliest(glyph.chances)[0] in LIGATURES and not glyph.claim]
    wrong = _wrongly_claimed([glyph for glyph in seen if glyph.claim])
    if not (unread := [glyph for glyph in seen if not glyph.claim] + wrong):
        return
    for glyph in glyphs if len(wrong) >= TEXT_FONT else ():
        glyph.reading = SPACE if glyph.is_blank else glyph.reading
    words = find_words()
    odds = {glyph: _weighed(glyph.chances, glyph.hints) for glyph in unread}
    if sum(len(word) > MAX_FORMULA_RUN for word in words) <= len(words) * FORMULA_RUNS:
        odds = {glyph: _in_formulas(chances) for glyph, chances in odds.items()}
    _favour_code_order(odds)
    texts = {glyph: _likeliest(odds[glyph])[0] if glyph in odds else glyph.claim for glyph in glyphs}
    scripts = _scripts(texts | {glyph: _likeliest(glyph.chances)[0] for glyph in unread}, words)
    places: dict[FontGlyph, list[tuple[list[FontGlyph], int]]] = {glyph: [] for glyph in unread}
    for word in words:
        for place, glyph in enumerate(word):
            if glyph in places:
                places[glyph].append((word, place))
    for glyph in unread:
        if scripts[glyph] != "LATIN":
            odds[glyph] = _in_script(odds[glyph], scripts[glyph])
        if _likeliest(odds[glyph])[1] < 0.999:
            odds[glyph] = _among_neighbours(odds[glyph], places[glyph], texts)
    _choose(odds, {glyph.claim for glyph in glyphs if glyph not in odds})


def _likeliest(odds: dict[str, float]) -> tuple[str, float]:
    text = max(odds, key=odds.__getitem__)
    return text, odds[text] / sum(odds.values())


def _weighed(chances: dict[str, float], hints: str = "") -> dict[str, float]:
    odds = {text: chance * FREQUENCIES.get(text, 1) for text, chance in chances.items()}
    for hint in hints:
        if chance := chances.get(hint):
            odds[hint] = chance * HINT_ODDS
    return odds


def _in_formulas(odds: dict[str, float]) -> dict[str, float]:
    return {text: value * (FORMULA_ODDS if text in FORMULA_SIGNS else 1) for text, value in odds.items()}


def _wrongly_claimed(glyphs: list[FontGlyph]) -> list[FontGlyph]:
    """Changing right text is the worse mistake, so a font that mostly tells the truth is overruled only narrowly."""
    judged = [glyph for glyph in glyphs if _is_known(glyph.claim) or _likeliest(glyph.chances)[0] in LIGATURES]
    if not any(_is_refuted(glyph, *STRICT) for glyph in judged):
        return []
    wrong = [glyph for glyph in judged if _is_refuted(glyph, *LENIENT)]
    right = sum(glyph.claim.isalnum() for glyph in judged if glyph not in wrong)
    if len(wrong) >= max(TEXT_FONT, SCRAMBLED * len(judged)) or len(wrong) >= max(FEWEST_SCRAMBLED, len(judged) - 1):
        return glyphs
    is_text = right >= TEXT_FONT or right > 2 * len(wrong)
    wrong = [glyph for glyph in wrong if not _may_be_a_flourish(glyph, is_text)]
    return wrong if any(_is_refuted(glyph, *STRICT) for glyph in wrong) else []


def _may_be_a_flourish(glyph: FontGlyph, is_text: bool) -> bool:
    """An ornate or handwritten letter passes for another letter far more often than a map mixes up two."""
    shown = _likeliest(glyph.chances)[0]
    if shown in LIGATURES:
        return False
    if glyph.claim.isascii() and glyph.claim.isalnum():
        return is_text or (shown.isalnum() and _script(shown) != "GREEK")
    return is_text and not (shown in "‘’“”–—" and glyph.claim.isalpha())


def _is_refuted(glyph: FontGlyph, most: float, least: float) -> bool:
    if glyph.chances.get(glyph.claim, 0) >= most:
        return False
    shown, chance = _likeliest(_weighed(glyph.chances))
    if shown == OTHER or chance < least or (shown in LIGATURES and len(glyph.claim) > 1):
        return False
    return _support(glyph.chances, glyph.claim) < most


def bears_out(chances: dict[str, float], claim: str) -> bool:
    """Whether a shape is like its claim, or like that letter as a small capital."""
    own = max(chances.get(claim, 0), chances.get(SMALL_CAPITALS.get(claim.lower(), claim), 0))
    return own >= LENIENT[0] or _support(chances, claim) >= LENIENT[0]


def _support(chances: dict[str, float], claim: str) -> float:
    return sum(odds for text, odds in chances.items() if _are_alike(text, claim))


@lru_cache(maxsize=4096)
def _shape_of(text: str) -> str:
    """The class that a character is drawn as, without its accents if those are unknown."""
    plain = text if text in FREQUENCIES else unicodedata.normalize("NFKC", text)
    plain = next((shape for shape, twins in TWINS.items() if plain and plain in twins), plain)
    return plain if plain in FREQUENCIES else unicodedata.normalize("NFD", plain)[:1]


def _is_known(text: str) -> bool:
    return _shape_of(text) in FREQUENCIES


def _is_foreign(text: str) -> bool:
    return text[0].isalpha() and "\u0530" <= text[0] < "\u1d00"


@lru_cache(maxsize=4096)
def _are_alike(shown: str, claim: str) -> bool:
    first, second = (_bare(text) for text in (shown, _shape_of(claim)))
    return first == second or any(shown in group and _shape_of(claim) in group for group in LOOK_ALIKES if shown)


@lru_cache(maxsize=4096)
def _bare(text: str) -> str:
    return "".join(
        part for part in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(part)
    ).lower()


def _favour_code_order(odds: dict[FontGlyph, dict[str, float]]) -> None:
    """Most fonts keep the order of ASCII, from one code or another."""
    shown = {glyph: text for glyph in odds if len(text := _likeliest(odds[glyph])[0]) == 1 and text.isalnum()}
    offsets = Counter(ord(text) - glyph.code for glyph, text in shown.items() if text.isascii() and glyph.code)
    for offset, count in offsets.most_common(1):
        if count < max(3, SAME_ORDER * offsets.total()):
            return
        for glyph, chances in odds.items():
            if glyph.code is not None and 0x20 < glyph.code + offset < 0x7F:
                text = chr(glyph.code + offset)
                if text in chances and text not in "`'\"^~":  # Fonts disagree on which quotes and accents these are.
                    chances[text] *= HINT_ODDS


@lru_cache(maxsize=4096)
def _script(text: str) -> str:
    """The script of a letter whose shape no other script has. Empty for anything else."""
    return unicodedata.name(text[0], "-").split()[0] if text.isalpha() and text not in TWINS else ""


def _scripts(texts: dict[FontGlyph, str], words: Words) -> dict[FontGlyph, str]:
    """The script of the words in which each glyph stands. Formulas have Greek letters too, but no Greek words."""
    letters = Counter(map(_script, texts.values()))
    votes: dict[FontGlyph, Counter[str]] = {glyph: Counter() for glyph in texts}
    overall: Counter[str] = Counter()
    if max(letters["GREEK"], letters["CYRILLIC"]) >= TEXT_FONT:
        for word in words:
            found = Counter(script for glyph in word if (script := _script(texts[glyph])))
            for script, count in found.most_common(1):
                if script == "LATIN" or (count > 2 and letters[script] >= TEXT_FONT):
                    overall[script] += 1
                    for glyph in word:
                        votes[glyph][script] += 1
    if overall.total() - overall["LATIN"] < MAX_WITNESSES:
        return dict.fromkeys(texts, "LATIN")
    return {glyph: (found or overall).most_common(1)[0][0] for glyph, found in votes.items()}


def _in_script(odds: dict[str, float], script: str) -> dict[str, float]:
    """The odds of a glyph in Greek or Cyrillic words, where that script's letters are common and others rare."""
    changed: dict[str, float] = {}
    for text, value in odds.items():
        twin = next((twin for twin in TWINS.get(text, "") if _script(twin) == script), text)
        if twin.isalpha():
            value *= (1 if unicodedata.name(twin[0]).startswith(script) else 0.01) / FREQUENCIES.get(text, 1)
        changed[twin] = changed.get(twin, 0) + value
    return changed


@lru_cache(maxsize=4096)
def _kind(text: str) -> str:
    return "0" if text.isdecimal() else "A" if text.isupper() else "a" if text.isalpha() else " "


def _among_neighbours(
    odds: dict[str, float], places: list[tuple[list[FontGlyph], int]], texts: dict[FontGlyph, str]
) -> dict[str, float]:
    """Tells l from I and 1, and O from o and 0."""
    sides = Counter(
        tuple(_kind(texts[word[at]]) if 0 <= at < len(word) else " " for at in (place - 1, place + 1))
        for word, place in places
    )
    weight = min(len(places), MAX_WITNESSES) / max(len(places), 1)
    factors = {
        kind: exp(weight * sum(count * log(_fit(before, kind, after)) for (before, after), count in sides.items()))
        for kind in "aA0 "
    }
    least = max(factors.values()) / MAX_CONTEXT_ODDS
    return {text: value * max(factors[_kind(text)], least) for text, value in odds.items()}


def _fit(before: str, kind: str, after: str) -> float:
    if (before, kind, after) == (" ", "a", "a"):  # A small letter that only ever starts words is a capital.
        return 0.5
    return _ODDS.get(before + kind, 1) * _ODDS.get(kind + after, 1)


def _choose(odds: dict[FontGlyph, dict[str, float]], taken: set[str]) -> None:
    """The surest glyphs choose first."""
    for glyph in sorted(odds, key=lambda glyph: -_likeliest(odds[glyph])[1]):
        left = {text: value * (TAKEN_ODDS if text and text in taken else 1) for text, value in odds[glyph].items()}
        text, chance = _likeliest(left)
        if text != OTHER and chance >= LEAST_CONFIDENCE:
            taken.add(text)
            glyph.reading = None if text == glyph.claim else Reading(text, round(SUREST * chance, 2))
