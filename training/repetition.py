"""Derives which lines are running text from their repetition over many pages, which one page alone cannot show."""

import re
from collections import Counter, defaultdict

from pagebeam.content.items import Line, Rect

FEWEST_PAGES = 5
MARGIN = 0.2  # The share of the page, at its top and bottom, where running text may lie.
SLACK = 6  # Points by which the body's top and bottom may move.
DIGITS = re.compile(r"\d+")
BARE_NUMBER = re.compile(r"(?i)[-–— ]*(\d{1,4}|[ivx]{1,5})[-–— ]*")
Signs = set[str | int]


class Repetition:
    """A band is a height at which most pages repeat their words or count themselves.

    What lies on a band, beyond the rest of its page and clear of it, is running text. What lies within the usual
    extent of the pages' other lines is body, unless a few pages repeat it there. The rest may be either.
    """

    def __init__(self, pages: dict[int, tuple[float, list[Line]]]) -> None:
        """`pages` gives each page's height and lines."""
        at_height: dict[int, dict[int, Signs]] = defaultdict(lambda: defaultdict(set))
        for index, (height, lines) in pages.items():
            for line in lines:
                if not line.turn and min(line.bottom, height - line.top) < MARGIN * height:
                    for near in (-1, 0, 1):
                        at_height[round(line.baseline) + near][index] |= _signs(line, index)
        repeating = {y: _repeating(signs, 3) for y, signs in at_height.items()}
        bands = {y for y, found in repeating.items() if len(found) >= max(0.4 * len(pages), 0.6 * len(at_height[y]))}
        echoes = {y: _repeating(signs, 2) for y, signs in at_height.items()}

        self._running: dict[int, list[Line]] = {}
        self._unsure: dict[int, list[Line]] = {}
        extents = []
        for index, (height, lines) in pages.items():
            upright = [line for line in lines if not line.turn]
            body = [line for line in upright if round(line.baseline) not in bands]
            top = min((line.top for line in body), default=height / 2)
            bottom = max((line.bottom for line in body), default=height / 2)
            extents.append((top, bottom))
            self._running[index] = [line for line in upright if _is_beyond(line, top, bottom)]
            self._unsure[index] = [
                line for line in upright if (y := round(line.baseline)) in bands or (len(echoes.get(y, ())) > 1
                and (index in echoes[y] or len(echoes[y]) > 0.6 * len(at_height[y])))
            ]  # fmt: skip
        tops, bottoms = (sorted(ends) for ends in zip(*extents, strict=True))
        self._top, self._bottom = tops[len(tops) // 4], bottoms[-1 - len(tops) // 4]
        self._opening = {line for line in self._running[min(pages)] if line.top < self._top}

    def is_running(self, index: int, box: Rect, text: str) -> bool | None:
        """None where repetition cannot tell."""
        if running := _within(self._running[index], box):
            # A title may stand where later pages have their header, and a strip may run on into the body.
            is_mixed = box.top < self._bottom - SLACK < box.bottom or box.top < self._top + SLACK < box.bottom
            return None if (running[0] in self._opening and len(text) > 8) or is_mixed else True
        is_outside = box.bottom < self._top or box.top > self._bottom
        return None if is_outside or _within(self._unsure[index], box) or BARE_NUMBER.fullmatch(text) else False


def _signs(line: Line, index: int) -> Signs:
    """Its words without numbers, and how far each of its numbers is from the page's index."""
    text = " ".join(word.text for word in line.words)
    words = {DIGITS.sub("", text)} if sum(map(str.isalpha, text)) > 4 else set()
    return words | {int(number) - index for number in DIGITS.findall(text) if len(number) < 5}


def _repeating(signs: dict[int, Signs], times: int) -> set[int]:
    counts = Counter(sign for found in signs.values() for sign in found)
    return {index for index, found in signs.items() if any(counts[sign] >= times for sign in found)}


def _is_beyond(line: Line, top: float, bottom: float) -> bool:
    return max(top - line.bottom, line.top - bottom) > 0.4 * line.style.size


def _within(lines: list[Line], box: Rect) -> list[Line]:
    return [line for line in lines if box.top < line.baseline < box.bottom + 1]
