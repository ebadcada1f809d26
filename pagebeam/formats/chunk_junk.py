"""What is not worth embedding: dot leaders, the numbers on a chart, and chunks that say nothing by themselves."""

import re
from itertools import pairwise

from msgspec.structs import replace

from pagebeam.formats.chunk_splitting import Part
from pagebeam.formats.passages import Passage
from pagebeam.records.page import BlockKind

SHORT = 100  # Characters. Less is too little to stand alone.
_LEADER = re.compile(r"(?:[.·] ?){5,}|(?<=___)_+")
_ENTRY = re.compile(r"… ?(\d{1,4}|[ivx]{1,6})$")
_WORD = re.compile(r"[^\W\d_]{2}")
_RUN = re.compile(r" ([A-Za-z])(?: \1){15}")
_UNREADABLE = re.compile("[\ufffd\ue000-\uf8ff]")
_FEWEST_ENTRIES = 5
_LABEL_LENGTH = 40  # Characters. A longer line in a figure is text that stands on a picture.


def tidied(passage: Passage) -> Passage:
    """Rows of dots become an ellipsis and blanks three underscores. A figure loses its lines that have no word."""
    text = passage.text
    if passage.kind is BlockKind.FIGURE:
        return replace(passage, text="\n".join(filter(_WORD.search, text.split("\n"))))
    has_leader = ". . . . " in text or "....." in text or "____" in text or "· · · · " in text
    if has_leader and passage.kind is not BlockKind.CODE and len(passage.places) == 1:
        return replace(passage, text=_LEADER.sub(lambda leader: "" if leader[0][0] == "_" else "… ", text))
    return passage


def is_junk(parts: list[Part]) -> bool:
    """Whether the parts are only headings, a figure's labels, a table of contents, bare signs or unreadable glyphs."""
    body = [part for part in parts if not (part.kind is BlockKind.HEADING or part.is_overlap or _is_labels(part))]
    if not body:  # Unless it is a run of headings, such as slides that have nothing else.
        headings = [part.text for part in parts if part.kind is BlockKind.HEADING]
        return len(headings) < 3 or sum(map(len, headings)) < SHORT
    text = "".join([part.text for part in body])
    if not any(map(str.isalnum, text)) or _is_unreadable(text):
        return True
    return _is_pattern(text) or ("…" in text and _is_contents(body))


def _is_unreadable(text: str) -> bool:
    """Whether most glyphs are. None of them is in Latin-1, which is far quicker to test than to search for them."""
    glyphs = len(text) - text.count(" ")
    beyond_latin = len(text) - len(text.encode("latin-1", "ignore"))
    return 2 * beyond_latin > glyphs and 2 * len(_UNREADABLE.findall(text)) > glyphs


def _is_pattern(text: str) -> bool:
    """Whether it is mostly one letter, as where a font's symbols draw the lines of a map."""
    run = _RUN.search(text)
    return run is not None and 3 * text.count(run[1]) > len(text) - text.count(" ")


def _is_labels(part: Part) -> bool:
    return part.kind is BlockKind.FIGURE and max(map(len, part.text.split("\n"))) < _LABEL_LENGTH


def _is_contents(parts: list[Part]) -> bool:
    """Entries whose pages count up, which prices and a form's amounts do not, with hardly anything else."""
    entries = [_ENTRY.search(part.text) for part in parts]
    others = [part.text for part, entry in zip(parts, entries, strict=True) if not entry]
    pages = [int(entry[1]) for entry in entries if entry and entry[1].isdecimal()]
    is_in_order = len(pages) >= _FEWEST_ENTRIES and all(a <= b for a, b in pairwise(pages))
    return is_in_order and len(others) < len(pages) and all(len(text) < SHORT for text in others)
