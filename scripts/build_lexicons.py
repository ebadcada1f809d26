"""Builds pagebeam/text/lexicons/, by which hyphens at the ends of lines are judged.

    apt-get install debian-handbook wordnet-base
    uv pip install wordfreq==3.1.1 pyphen==0.18.1
    python scripts/build_lexicons.py

The words and their frequencies are wordfreq's. The compounds, the counts of their parts and the weights come from
cutting each word of the training texts wherever a typesetter might. Pyphen only finds those places.
"""

import gzip
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import pyphen
import wordfreq
from lxml import html
from msgspec import json

from pagebeam.text.lexicon import BANDS_PER_ZIPF, FOLDER, Cut, Lexicon, cut_of, language_votes

# Languages that write compounds alike share their weights, since some have little training text.
# Each has its locale, and how many of its words are kept.
FAMILIES = [
    {"en": ("en-US", 70_000)},
    {"fr": ("fr-FR", 40_000)},
    {"pt": ("pt-BR", 15_000)},
    {"es": ("es-ES", 15_000), "it": ("it-IT", 15_000)},
    {"de": ("de-DE", 40_000), "nl": ("nl-NL", 15_000), "nb": ("nb-NO", 10_000)}
    | {"sv": ("sv-SE", 10_000), "da": ("da-DK", 10_000)},
    {"ru": ("ru-RU", 15_000), "pl": ("pl-PL", 15_000), "cs": ("cs-CZ", 15_000)},
]
COMMON_WORDS = 60
LEAST_SHARE = 0.05
RIDGE = 1.0
OWN_HYPHEN = 2.0  # Typesetters would rather break at a hyphen that is there than add one.
WORD = re.compile(r"(?<![\w/.-])[^\W\d_]+(?:-[^\W\d_]+)*(?![\w/-]|\.\w)")

Cuts = Counter[tuple[Cut, bool]]  # With whether the hyphen is the word's own.


def common_words() -> dict[str, dict[str, float]]:
    languages = [language for family in FAMILIES for language in family]
    uses = {language: wordfreq.get_frequency_dict(language, "small") for language in languages}
    words = {word for language in languages for word in wordfreq.top_n_list(language, COMMON_WORDS, "small")}
    table = {}
    for word in sorted(word for word in words if word.isalpha() and len(word) > 1):
        total = sum(uses[language].get(word, 0) for language in languages)
        shares = {language: round(uses[language].get(word, 0) / total, 2) for language in languages}
        table[word] = {language: share for language, share in shares.items() if share >= LEAST_SHARE}
    return table


def paragraphs(root: Path, language: str, locale: str) -> Iterator[str]:
    """The training text. The handbook's translations are not whole, so paragraphs in another language are left out."""
    for file in sorted((root / "usr/share/doc/debian-handbook/html" / locale).glob("*.html")):
        page = html.parse(file)
        for code in page.xpath("//code | //pre"):
            code.clear(keep_tail=True)
        for element in page.xpath("//div[@class='para']"):
            votes = language_votes((text := element.text_content()).lower().split())
            if votes and max(votes, key=votes.__getitem__) == language:
                yield text
    if language == "en":
        for file in sorted((root / "usr/share/wordnet").glob("data.*")):
            yield from (line.partition("|")[2] for line in file.read_text().splitlines())


def cuts_in(texts: Iterator[str], locale: str) -> Cuts:
    hyphenator, cuts = pyphen.Pyphen(lang=locale.replace("-", "_")), Cuts()
    for word, count in Counter(word for text in texts for word in WORD.findall(text)).items():
        start = 0
        for part in word.split("-"):
            if start:
                cuts[cut_of(word[: start - 1], word[start:]), True] += count
            for at in hyphenator.positions(part):
                cuts[cut_of(word[: start + at], word[start + at :]), False] += count
            start += len(part) + 1
    return cuts


def lexicon_from(cuts: Cuts, language: str, size: int) -> Lexicon:
    bands: list[list[str]] = [[] for _ in range(9 * BANDS_PER_ZIPF)]
    frequencies = [item for item in wordfreq.get_frequency_dict(language).items() if item[0].isalpha()][:size]
    for word, frequency in frequencies:
        bands[round(wordfreq.freq_to_zipf(frequency) * BANDS_PER_ZIPF)].append(word)
    pairs: Counter[tuple[str, str, bool]] = Counter()
    for (cut, own), count in cuts.items():
        pairs[cut.stem, cut.ending, own] += count
    compounds = {f"{a}-{b}" for (a, b, own), count in pairs.items() if own and count > 2 * pairs[a, b, False]}
    lexicon = Lexicon([" ".join(sorted(band)) for band in bands], compounds, {}, {}, [])
    for side, table in enumerate((lexicon.stems, lexicon.endings)):
        uses = Counter((pair[side], pair[2]) for pair in pairs if pair[2] or is_rare_pair(*pair[:2], lexicon))
        table |= {part: (uses[part, True], uses[part, False]) for part, _ in uses if part in lexicon.zipf}
    return lexicon


def is_rare_pair(stem: str, ending: str, lexicon: Lexicon) -> bool:
    """Whether two listed words make one that is not listed, as in "thermo" and "plastic". Only these are in doubt."""
    return stem in lexicon.zipf and ending in lexicon.zipf and stem + ending not in lexicon.zipf and len(ending) > 2


def examples(cuts: Cuts, lexicon: Lexicon) -> Iterator[tuple[float, ...]]:
    """Each cut's regression, answer, importance and features. It is taken out of its parts' counts, to look new."""
    for (cut, own), count in cuts.items():
        uses = lexicon.stems.get(cut.stem, (0, 0)), lexicon.endings.get(cut.ending, (0, 0))
        is_counted = not own and is_rare_pair(cut.stem, cut.ending, lexicon)
        others = [(max(hyphens - own, 0), max(syllables - is_counted, 0)) for hyphens, syllables in uses]
        yield lexicon.is_word(cut), own, count**0.5 * (OWN_HYPHEN if own else 1), *lexicon.features(cut, *others)


def fit(rows: list[tuple[float, ...]]) -> list[float]:
    """Logistic regression, by Newton's method."""
    table = np.array(rows, float)
    answers, importance, features = table[:, 0], table[:, 1], table[:, 2:]
    weights = np.zeros(features.shape[1])
    for _ in range(15):
        chances = 1 / (1 + np.exp(-features @ weights))
        slope = features.T @ (importance * (chances - answers)) + RIDGE * weights
        curvature = (features.T * (importance * chances * (1 - chances))) @ features + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, slope)
    return weights.round(3).tolist()


@click.command(help=__doc__)
@click.option("--root", type=Path, default="/", help="Where the two Debian packages are unpacked.")
def main(root: Path) -> None:
    (FOLDER / "common_words.json").write_bytes(json.encode(common_words()))
    for family in FAMILIES:
        lexicons, rows = {}, []
        for language, (locale, size) in family.items():
            cuts = cuts_in(paragraphs(root, language, locale), locale)
            lexicons[language] = lexicon_from(cuts, language, size)
            rows += examples(cuts, lexicons[language])
            print(f"{language}: {len(cuts)} cuts, {len(lexicons[language].compounds)} compounds")
        weights = [fit([row[1:] for row in rows if row[0] == is_word]) for is_word in (False, True)]
        for language, lexicon in lexicons.items():
            lexicon.weights = weights
            packed = gzip.compress(json.encode(lexicon, order="deterministic"), mtime=0)
            (FOLDER / f"{language}.json.gz").write_bytes(packed)


if __name__ == "__main__":
    main()
