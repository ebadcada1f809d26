"""Glob patterns, matched one name at a time so that a walk enters only the folders that can match."""

import fnmatch
import re
from collections.abc import Callable

MAGIC = re.compile(r"[*?[]")

GlobState = frozenset[int]  # The parts of the pattern that the next name may match.


class Glob:
    """The parts of a pattern below a folder. With no parts, it matches the folder itself.

    As in a shell, a wildcard does not match a leading dot. Unlike there, `.pdf` matches in any case, and a part also
    matches its own text, since people put brackets in their folders' names.
    """

    def __init__(self, parts: list[str]) -> None:
        self._parts = [piece for part in parts if part for piece in _split_recursive(part)]
        self._matchers = [_matcher(part) for part in self._parts]
        self._end = len(self._parts)
        self.start = self._skipping_stars({0})

    def into(self, state: GlobState, folder: str) -> GlobState:
        """The state inside a subfolder, which is empty if nothing there can match."""
        return self._step(state, folder) | (state & {self._end})

    def matches(self, state: GlobState, name: str) -> bool:
        return self._end > 0 and self._end in self._step(state, name)

    def in_matched_folder(self, state: GlobState) -> bool:
        return self._end in state

    def _step(self, state: GlobState, name: str) -> GlobState:
        matched = (index for index in state if index < self._end and self._matchers[index](name))
        return self._skipping_stars({index if self._parts[index] == "**" else index + 1 for index in matched})

    def _skipping_stars(self, indices: set[int]) -> GlobState:
        """Add the part after each `**`, since that may match no folder at all."""
        for index, part in enumerate(self._parts):
            if part == "**" and index in indices:
                indices.add(index + 1)
        return frozenset(indices)


def _split_recursive(part: str) -> list[str]:
    """Beam and gsutil write `**.pdf` for `**/*.pdf`."""
    return ["**", part[1:]] if part.startswith("**") and part != "**" else [part]


def _matcher(part: str) -> Callable[[str], bool]:
    pattern = re.compile(fnmatch.translate(re.sub(r"(?i)\.pdf$", ".[pP][dD][fF]", part)))
    return lambda name: name == part or ((part[0] == "." or name[:1] != ".") and pattern.match(name) is not None)
