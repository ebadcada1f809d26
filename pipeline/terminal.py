"""Messages for a terminal, on which text from files and their names must not act."""

import re

import click

from pagebeam.records.diagnostics import Diagnostic, Severity

MOST_DIAGNOSTICS = 10  # The footer has them all.
# Control characters but tab and newline, the marks that reorder text, and the bytes of a name that is not UTF-8.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text on one line, with anything that a terminal would obey written as an escape."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text).replace("\n", "\\n")


def say(*lines: str) -> None:
    """Write messages to standard error. Standard output is for data."""
    for line in lines:
        click.echo(printable(line), err=True)


def print_diagnostics(errors: list[Diagnostic], quiet: bool) -> None:
    """Tell standard error of a document's errors, then its warnings unless `quiet`."""
    severities = [Severity.FATAL, Severity.ERROR] + ([] if quiet else [Severity.WARNING])
    shown = [error for severity in severities for error in errors if error.severity is severity]
    for error in shown[:MOST_DIAGNOSTICS]:
        say(f"{error.severity}: {error}")
    if len(shown) > MOST_DIAGNOSTICS:
        say(f"and {len(shown) - MOST_DIAGNOSTICS} more, which the footer frame lists")
