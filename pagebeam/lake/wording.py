"""Counts, in words."""

from collections.abc import Mapping

from pagebeam.records.diagnostics import Code


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(**counts: int) -> str:
    """Those that are not 0."""
    return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)


def by_code(counts: Mapping[Code, int]) -> str:
    """The commonest first."""
    return listed(**dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))))
