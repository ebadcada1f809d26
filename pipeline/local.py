"""A job on this machine: planned once, and then carried out in slices, each a pipeline and a commit."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import groupby

from pagebeam.extraction.extractor import Extractor
from pagebeam.lake import commits, ledger
from pagebeam.lake.commits import Transaction
from pagebeam.lake.planning import ListingResult, ShardEntries, Task, compare, name_key, new_tasks, read_entries
from pagebeam.lake.rules import Rules
from pagebeam.lake.runs import Reason, Run, Tally, total
from pagebeam.pipeline import process
from pagebeam.pipeline.config import Job
from pagebeam.pipeline.headstart import head_start
from pagebeam.pipeline.summary import require_a_match
from pagebeam.pool.pool import worker_count
from pagebeam.records.options import Options
from pagebeam.sources.listing import Listing

SLICE_SECONDS = 90.0  # The work that a kill may lose. It gives each child about one full file of NDJSON.
FIRST_SLICE_BYTES = 80 << 20  # Of PDFs, for each child. Later slices are sized by the time that the last took.
MOST_GROWTH = 4.0  # From one slice to the next, as a quick one may have had no scans by chance.
UNKNOWN_BYTES = 256 << 10  # The size that a URL is taken to have.

Watcher = Callable[[int], AbstractContextManager[object]]


def plan(job: Job, transaction: Transaction) -> tuple[list[Task], Tally]:
    """What the job has to do. Nothing is written, no PDF is opened, and Beam is not loaded."""
    store, options = transaction.store, job.only(Options)
    listings = [Listing(address, options, ignoring=transaction.own_folders) for address in job.inputs]
    listings += [] if job.manifest is None else [Listing(job.manifest, options, manifest=True)]
    sources = [source for listing in listings for source in listing]
    ended = [ListingResult.of(listing) for listing in listings]
    named = {*(listing.root for listing in listings if listing.matched), *transaction.options.forget}
    taken: set[str] = set()  # The names of the output's documents.
    elsewhere: dict[tuple[str, int | None], str] = {}  # The input of each document from another, by path and size.

    def shards() -> Iterator[ShardEntries]:
        """The ledger is read once, a shard at a time, so the two above are filled on the way."""
        for shard in ledger.list_shards(store, ledger.read_head(store)):
            yield (part := read_entries(store, shard, own_files=True))
            taken.update(name_key(entry.path) for entry in part.entries)
            others = (entry for entry in part.entries if entry.root not in named and entry.size)
            elsewhere.update(((entry.path, entry.size), entry.root) for entry in others)

    prunable = {listed.root for listed in ended if job.prune and listed.whole}
    tasks, tally = compare(Rules(transaction.options), sources, shards(), prunable)
    new = [task.source for task in tasks if task.source and task.reason is Reason.NEW]
    tally.moved = list({root for source in new if (root := elsewhere.get((source.path, source.size)))})
    tally = total([tally, *(listed.tally for listed in ended)])
    require_a_match(tally)
    return [*new_tasks(new, taken), *(task for task in tasks if task.reason is not Reason.NEW)], tally


def run_job(job: Job, watch: Watcher = nullcontext) -> Run:
    """Bring the job's output up to date. `watch(documents)` is entered while that many are extracted."""
    with commits.begin(job.output, job) as transaction:
        return _run(job, transaction, watch)


def _run(job: Job, transaction: Transaction, watch: Watcher) -> Run:
    with commits.explained(transaction):
        tasks, tally = plan(job, transaction)
        if not tasks:
            return commits.record_idle(transaction, tally)
        # So that an unwritable output fails before the work.
        commits.record(transaction.store, transaction.run(tally, finished=False))
    # An old shard's tasks go in one slice, so that it is rewritten once.
    waiting = deque(list(group) for _, group in groupby(tasks, key=lambda task: task.shard or task.document_id))
    most_bytes = float(FIRST_SLICE_BYTES * worker_count(job.workers))
    with watch(sum(task.source is not None for task in tasks)):
        while True:
            began = time.monotonic()
            part, size = _take_slice(waiting, job.commit_documents, most_bytes)
            with commits.discarded_on_failure(transaction):
                _run_slice(transaction, part, tally, last=not waiting)
                done = ledger.read_run(transaction.store, transaction.run_id)
            if not waiting:
                return done
            transaction, tally = transaction.next(), done.tally
            most_bytes = min(size * SLICE_SECONDS / (time.monotonic() - began), MOST_GROWTH * most_bytes)


def _take_slice(waiting: deque[list[Task]], most_documents: int, most_bytes: float) -> tuple[list[Task], int]:
    part: list[Task] = []
    size = 0
    while waiting and len(part) < most_documents and size < most_bytes:
        part += (group := waiting.popleft())
        size += sum(task.source.size or UNKNOWN_BYTES for task in group if task.source)
    return part, max(size, UNKNOWN_BYTES)


def _run_slice(transaction: Transaction, tasks: list[Task], before: Tally, *, last: bool) -> None:
    sources = [task.source for task in tasks if task.source]
    with process.spool() as spool, head_start(Extractor(transaction.options.only(Options), spool), sources) as ahead:
        with process.loading_beam():
            from pagebeam.pipeline.slices import commit_slice

        commit_slice(transaction, tasks, before, ahead, spool, last=last)
