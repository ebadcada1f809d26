"""Asking hosts about the documents that a listing cannot vouch for: has it changed, or may it be read again?"""

import math
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial

from msgspec.structs import replace

from pagebeam.lake.planning import Task, adoption
from pagebeam.lake.refresh_rules import Rules, awaits_access
from pagebeam.lake.runs import Reason, Tally
from pagebeam.records.diagnostics import ExtractionError
from pagebeam.records.document import Status
from pagebeam.records.options import Options
from pagebeam.sources.failures import Transient
from pagebeam.sources.host_queue import HostQueue
from pagebeam.sources.probe import check_readable, current


def check_versions(rules: Rules, tasks: Iterable[Task], every: float = math.inf) -> Iterator[tuple[list[Task], Tally]]:
    """Ask about each task that has no reason yet, and give those that get one, a batch each `every` seconds."""
    with closing(HostQueue[tuple[Task, bool]](rules.options)) as queue:
        for task in tasks:
            if task.source and not task.reason:
                queue.add(task.source.address, partial(_ask, rules, task))
        while queue:
            found, tally, until = [], Tally(), time.monotonic() + every
            while queue and (left := until - time.monotonic()) > 0:
                for task, answered in queue.take(min(left, threading.TIMEOUT_MAX)):
                    if task.reason:
                        found.append(task)
                    elif task.source and task.previous:
                        found += adoption(rules, task.source, task.previous, task.shard)
                        tally.count_unchanged(task.previous)
                        tally.unanswered += not answered
            tally.planned = dict(Counter(task.reason for task in found if task.reason))
            yield found, tally


def _ask(rules: Rules, task: Task, options: Options) -> tuple[Task, bool]:
    """The task with its reason, if it has one, and whether the host gave an answer."""
    source, entry = task.source, task.previous
    assert source and entry
    try:
        source = current(source, options) if source.version is None else source
        reason = rules.reason(source, entry, lost=task.lost)
        if not reason and awaits_access(entry.latest):
            check_readable(source, options)
            reason = Reason.RETRY
        if not reason and source.version is None and entry.latest.status is not Status.FAILED:
            reason = Reason.CHANGED  # Or it may have: only reading it can tell.
        return replace(task, source=source, reason=reason), True
    except ExtractionError as error:
        if awaits_access(entry.latest):  # As before.
            return task, True
        # A busy or silent host says nothing about the document. Any other refusal does, and reading it reports that.
        return (task, False) if isinstance(error, Transient) else (replace(task, reason=Reason.CHANGED), True)
