"""The cause of a failure on a worker, out of the stack traces that an engine wraps it in."""

import re

from pagebeam.lake.commits import Overlap
from pagebeam.records.diagnostics import JobError, UsageError

_OURS = re.compile(r"^pagebeam\.[\w.]+\.(\w+): (.*?)(?: \[while running .*)?$", re.MULTILINE)
_KINDS: dict[str, type[UsageError | JobError]] = {"UsageError": UsageError, "Overlap": Overlap}
_ANY = re.compile(r"^(?:Caused by: )?(?:\w+\.)*(\w*(?:Error|Exception)\b.*)", re.MULTILINE)


def cause_in(trace: str) -> UsageError | JobError:
    """An error of ours as it was raised, or else the innermost of Python's or Java's."""
    if ours := _OURS.findall(trace):
        kind, message = ours[-1]
        return _KINDS.get(kind, JobError)(message)
    return JobError((_ANY.findall(trace) or [trace.strip()])[-1])
