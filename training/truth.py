"""Derives what each block is from what the classifier never sees: sources, outlines and others' Markdown.

A verdict is True, False, or None where the evidence cannot tell. Those blocks are left out of training.
"""

import json
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from pagebeam.layout.blocks import BlockCandidate
from pagebeam.records.document import OutlineNode
from pagebeam.records.page import BlockKind
from pagebeam.text.markers import DIVISION, ends_sentence, section_number

HEADING, CAPTION, FOOTNOTE, LABEL = BlockKind.HEADING, BlockKind.CAPTION, BlockKind.FOOTNOTE, BlockKind.FIGURE
ARGUMENT = r"\*?\s*(?:\[[^\]]*\])?\s*\{((?:[^{}]|\{[^{}]*\})*)\}"
TITLES = re.compile(r"\\(?:part|chapter|(?:sub)*section|(?:frame)?title|begin\{frame\})" + ARGUMENT)
BYLINES = re.compile(r"\\(?:author|date|affiliation|affil|institute|address|email)" + ARGUMENT)
FEWEST_TITLES = 3  # With fewer found on its pages, the source or outline is not the document's.


class Seen(NamedTuple):
    """A block as the classifier was shown it."""

    page: int
    block: BlockCandidate
    features: dict[str, float]


Verdicts = dict[BlockKind, bool | None]


def key(text: str) -> str:
    """The letters of a text, without a section's number."""
    label = DIVISION.match(text)
    text = text[label.end() if label and label.end() < len(text) - 2 else len(section_number(text)) :]
    return "".join(filter(str.isalpha, text)).casefold()


def from_invention(blocks: list[Seen], truth: Path) -> list[Verdicts]:
    texts = json.loads(truth.read_text(encoding="utf-8"))["texts"]
    keys = {kind: {key(text) for text in texts.get(kind, ())} for kind in (HEADING, CAPTION, FOOTNOTE, LABEL)}

    def is_label(seen: Seen) -> bool:
        letters = key(seen.block.text)
        for label in sorted(keys[LABEL], key=len, reverse=True):
            letters = letters.replace(label, "")
        return not letters and min(_picture_gaps(seen)) < 12

    def verdicts(seen: Seen) -> Verdicts:
        found = {kind: _matches(key(seen.block.text), keys[kind]) for kind in (HEADING, CAPTION, FOOTNOTE)}
        return found | {LABEL: not any(found.values()) and is_label(seen)}

    return [verdicts(seen) for seen in blocks]


def is_invented_running(text: str, truth: Path) -> bool | None:
    """None for a text that is only a part of the running text, or holds more."""
    running = json.loads(truth.read_text(encoding="utf-8"))["running"]
    lines = [_masked(re.sub("[#@]", "0", line)) for texts in running for line in texts.splitlines()]
    rest = text = _masked(text)
    for line in sorted(lines, key=len, reverse=True):
        rest = rest.replace(line, "", 1)
    is_near = any(min(len(line), len(text)) > 5 and fuzz.partial_ratio(line, text) > 85 for line in lines)
    return True if not rest else None if is_near or not any(map(str.isalpha, text)) else False


def _masked(text: str) -> str:
    return re.sub(r"\d+", "0", text).replace(" ", "")


def from_markdown(blocks: list[Seen], truth: Path, is_uneven: bool) -> list[Verdicts]:
    """`is_uneven` says that the Markdown leaves many headings unmarked."""
    lines = truth.read_text(encoding="utf-8").splitlines()
    titles = {key(line.lstrip("#* ")) for line in lines if re.match("#+ ", line)}
    bold = {key(line.strip("* ")) for line in lines if re.fullmatch(r"\*\*[^*]+\*\*\s*", line)}

    def is_heading(seen: Seen) -> bool | None:
        letters = key(seen.block.text)
        found = _matches(letters, titles)
        return None if not found and (letters in bold or (is_uneven and _may_be_title(seen))) else found

    return [_with_other_kinds(seen, is_heading(seen)) for seen in blocks]


def from_sources(blocks: list[Seen], pdf: Path, outline: list[OutlineNode]) -> list[Verdicts]:
    """For a document with an outline, or with LaTeX sources beside it. Neither names every heading."""
    sources = [path for path in sorted(pdf.parent.iterdir()) if path.suffix in (".tex", ".dtx")]
    source = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in sources)
    titles = {key(_plain(title)) for title in TITLES.findall(source)}
    bylines = key(_plain(" ".join(BYLINES.findall(source))))
    nodes = list(outline)
    for node in nodes:
        nodes += node.children
        titles.add(key(node.title))
    titles.discard("")

    def style(seen: Seen) -> tuple[str, float, str, bool]:
        style = seen.block.rows[0].words[-1].style
        return style.font, round(style.size, 1), style.color, seen.block.text.isupper()

    named = [key(seen.block.text) in titles for seen in blocks]
    of_titles = Counter(style(seen) for seen, is_named in zip(blocks, named, strict=True) if is_named)
    of_all = Counter(map(style, blocks))

    def is_heading(seen: Seen, is_named: bool) -> bool | None:
        text, features = seen.block.text, seen.features
        share = of_titles[style(seen)] / of_all[style(seen)]
        if sum(named) < FEWEST_TITLES:
            return None
        if len(key(text)) < 2 or (len(key(text)) > 5 and key(text) in bylines):
            return None if is_named else False
        if is_named:  # In a style that is mostly of other text, it may be a mention of the title.
            return share > 0.3 or features["section depth"] > 1 or None
        if share > 0.7 and of_titles[style(seen)] > 2 and seen.page and _may_be_title(seen):
            return True
        if DIVISION.fullmatch(text) and features["size"] > 1.1:
            return True
        return None if _may_be_title(seen) else False

    return [_with_other_kinds(seen, is_heading(seen, is_named)) for seen, is_named in zip(blocks, named, strict=True)]


def _may_be_title(seen: Seen) -> bool:
    """Whether it stands out, and is worded as a title could be."""
    text, features = seen.block.text, seen.features
    looks = features["bold"] == 2 or features["size"] > 1.15 or features["capitals"] == 1 or features["small capitals"]
    stands_out = looks or features["section depth"] or features["italic"] == 2 or len(text.split()) == 1
    is_sentence = len(text) > 150 or (ends_sentence(text) and len(text) > 30) or not text[0].isalnum()
    return bool(stands_out) and len(key(text)) > 2 and not (is_sentence or text[0].islower() or features["mono"])


def _with_other_kinds(seen: Seen, is_heading: bool | None) -> Verdicts:
    """Nothing shows a real document's unlabelled captions, stray labels and notes. It only shows what is none."""
    features = seen.features
    by_figure = not is_heading and min(_picture_gaps(seen)) < 3
    at_foot = features["size"] < 0.95 and features["top"] > 0.7 and features["share above"] > 0.8
    return {
        HEADING: is_heading,
        CAPTION: None if by_figure else False,
        FOOTNOTE: None if at_foot else False,
        LABEL: None if by_figure and features["length"] < 30 and features["size"] < 1 else False,
    }


def _picture_gaps(seen: Seen) -> list[float]:
    features = seen.features
    gaps = [features[f"{shape} {side}"] for shape in ("picture", "fill") for side in ("above", "below")]
    return [*gaps, 0 if features["picture around"] < 99 else 99]


def _matches(letters: str, keys: set[str]) -> bool | None:
    """None for a block that is a piece of one of the texts, or has a little more."""
    if not letters:
        return False
    if process.extractOne(letters, keys, scorer=fuzz.ratio, score_cutoff=88):
        return True
    pieces = (sorted((letters, other), key=len) for other in keys)
    return None if any(short in long and len(short) > max(6, len(long) / 4) for short, long in pieces) else False


def _plain(latex: str) -> str:
    return re.sub(r"\\(?:thanks|label|footnote)\{[^{}]*\}|\\[A-Za-z]+|[{}$\\]", "", latex).strip()
