"""A job on this machine: planned once, and then carried out in slices, each a pipeline and a commit."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext

from pagebeam.extraction.document import Document
from pagebeam.formats.chunk_sizes import sizes_for
from pagebeam.inputs.listing import Listing
from pagebeam.lake import commits, ledger, writing
from pagebeam.lake.parts import Relocator
from pagebeam.lake.planning import ListingResult, Task, compare, read_entries, settle
from pagebeam.lake.runs import Run, Tally, total
from pagebeam.lake.transaction import Transaction
from pagebeam.lake.version_checks import check_versions
from pagebeam.ocr.engines import check_ocr
from pagebeam.pipeline import process
from pagebeam.pipeline.config import Job
from pagebeam.pipeline.messages import require_a_match
from pagebeam.pool.pool import shared_pool
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_web
from pagebeam.sources.source import Source

SLICE_SECONDS = 70.0  # No document is begun after this. With the time to finish and write, a kill loses about 90 s.

Watcher = Callable[[int], AbstractContextManager[object]]


def plan(job: Job, transaction: Transaction, piped: Sequence[Source] = ()) -> Iterator[tuple[list[Task], Tally]]:
    """What the job has to do: first all that is sure, and then what its hosts say has changed, a slice's time apart.

    Only the listings of containers are written, no PDF is opened, and Beam is not loaded.
    """
    store, rules, options = transaction.store, transaction.rules, transaction.options.only(Options)
    indexes = transaction.indexes(writable=not job.dry_run)
    listings = [Listing(address, options, ignoring=transaction.own_folders, indexes=indexes) for address in job.inputs]
    listings += [] if job.manifest is None else [Listing(job.manifest, options, manifest=True, indexes=indexes)]
    sources = [*piped, *(source for listing in listings for source in listing)]
    ended = [ListingResult.of(listing, job.prune) for listing in listings]
    held = (read_entries(shard, store, from_listing=True) for shard in ledger.list_shards(store, transaction.head))
    compared = compare(rules, sources, held, ended)
    tasks, tally = settle(rules, [compared], [compared.removals])
    del sources, compared
    require_a_match(tally := total([tally, *(listed.tally for listed in ended)]))
    yield [task for task in tasks if task.reason], tally
    yield from check_versions(rules, tasks, every=SLICE_SECONDS)


def run_job(job: Job, watch: Watcher = nullcontext, piped: Sequence[Source] = ()) -> Run:
    """Bring the job's output up to date. `watch(documents)` is entered while that many are extracted.

    `piped` are sources beside the job's inputs, which came from standard input.
    """
    with commits.locked(job.output, job) as transaction:
        check_ocr(transaction.options)
        sizes_for(transaction.options)
        rounds, tally = plan(job, transaction, piped), Tally()
        while True:
            with commits.explained(transaction):
                if not (planned := next(rounds, None)):
                    return commits.finish(transaction, tally)
            tasks, tally = planned[0], total([tally, planned[1]])
            with watch(sum(task.source is not None for task in tasks)):
                transaction, tally = _in_slices(transaction, tasks, tally, job.commit_documents)


def _in_slices(transaction: Transaction, tasks: list[Task], tally: Tally, most: int) -> tuple[Transaction, Tally]:
    waiting = deque(sorted(tasks, key=_order))
    while waiting:
        with commits.explained(transaction):
            relocator = Relocator(transaction)
            part = [relocator.relocated(waiting.popleft()) for _ in range(min(most, len(waiting)))]
            commits.record(transaction, transaction.run(tally, finished=False))  # An unwritable output fails here.
            deferred = _run_slice(transaction, part, tally)
            tally = ledger.read_run(transaction.store, transaction.run_id).tally
            transaction = transaction.following()
        left = [task for task in part if task.document_id in deferred]
        waiting.extendleft(task for task in reversed(left) if not _waits_on_host(task))
        waiting.extend(task for task in left if _waits_on_host(task))  # A slow host's must not fill the next slice.
    return transaction, tally


def _order(task: Task) -> tuple[str, str, int, int]:
    """An old shard's tasks stay together, so that it is seldom rewritten twice. URLs go by id, which mixes their hosts.

    Members of a stream come in its order, whatever their shards, since going back means reading it again.
    """
    if task.source and task.source.stream_order:
        return "", *task.source.stream_order
    return task.shard, task.document_id if is_web(task.uri) else task.uri, 0, 0


def _waits_on_host(task: Task) -> bool:
    return is_web(task.uri) and not (task.source and task.source.stream_order)


def _run_slice(transaction: Transaction, tasks: list[Task], before: Tally) -> set[str]:
    """Commit the tasks that can be begun in a slice's time, and at least one. Returns the ids of the others."""
    sources = [task.source for task in tasks if task.source]
    with process.spool() as spool:
        documents = _extract(sources, transaction.options.only(Options), spool) if sources else []
        staged = writing.stage(transaction, tasks, documents)
    if following := writing.commit(transaction, staged, before, last=False):
        commits.publish(following)
    return {document_id for work in staged for document_id in work.deferred}


def _extract(sources: list[Source], options: Options, spool: str) -> list[Document]:
    deadline = time.monotonic() + SLICE_SECONDS
    shared_pool().warm(1)  # It starts while Beam loads.
    with process.loading_beam():
        from pagebeam.pipeline.slice_graph import extract_slice
    documents = extract_slice(sources, options, spool, deadline)
    shared_pool().release(keep=len(documents))  # One child writes a document, however long, so more would only wait.
    return documents
