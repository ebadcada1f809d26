"""Writing a stream of documents to an output, some at a time.

Each commit is planned against the ledger as it then is. So it does not matter how often a runner replays documents,
nor who else has committed meanwhile.
"""

import time
from contextlib import suppress
from datetime import UTC, datetime

from msgspec.structs import replace

from pagebeam.extraction.document import Document
from pagebeam.lake import commits, hourly_spool, writing
from pagebeam.lake.commits import Overlap
from pagebeam.lake.compaction import compact
from pagebeam.lake.entries import Entry
from pagebeam.lake.ledger import Commit
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.planning import Task, compare, name_key, read_entries, settle
from pagebeam.lake.refresh_rules import Rules
from pagebeam.lake.runs import Reason, Tally, total
from pagebeam.lake.shard_index import ShardIndex
from pagebeam.lake.store import Locked
from pagebeam.lake.transaction import Transaction, new_run_id
from pagebeam.lake.version_checks import check_versions
from pagebeam.records.diagnostics import Code, ExtractionError, UsageError
from pagebeam.records.document import Status
from pagebeam.records.options import Options
from pagebeam.sources.probe import probe
from pagebeam.sources.source import Source

WAIT_SECONDS = 1.0  # Before another try, while another run has the output.
EXPIRED = "It took so many hours to reach its commit that its pages were deleted from the spool"


class _StreamRules(Rules):
    """Notes each document that a run would refuse. A runner would answer the error by trying again for ever."""

    def __init__(self, options: LakeOptions) -> None:
        super().__init__(options)
        self.refusals: dict[str, ExtractionError] = {}

    def reason(self, source: Source, entry: Entry, *, lost: bool) -> Reason | None:
        try:
            return super().reason(source, entry, lost=lost)
        except UsageError as refusal:
            cause, _, advice = str(refusal).rpartition(". ")
            self.refusals[entry.document_id] = ExtractionError(Code.REPLACEMENT_REFUSED, cause, f"{advice}.")
            return Reason.CHANGED


class StreamWriter:
    """Commits documents, from one thread at a time. Its commits count as one run, until one of them fails."""

    def __init__(self, output: str, compact_every: int) -> None:
        self._output = output
        self._compact_every = compact_every
        self._index = ShardIndex(_keys_of_entries)
        self._start_run()

    def write(self, documents: list[Document], options: LakeOptions) -> list[Commit]:
        """Commit the latest readable version of each document, if the output lacks it.

        A failed version that arrived after it gets the next commit, which marks the document as stale.
        """
        made: list[Commit] = []
        while documents:
            best_last = sorted(documents, key=lambda each: (each.status is not Status.FAILED, each.source.seen_at))
            best = {document.source.document_id: document for document in best_last}
            made += filter(None, [self._commit_in_turn(best, options)])
            documents = [one for one in documents if one.source.seen_at > best[one.source.document_id].source.seen_at]
        if self._compact_every and any(commit.number % self._compact_every == 0 for commit in made):
            with suppress(Locked, Overlap):  # The small files wait for the next time.
                compact(self._output, options)
        return made

    def _start_run(self) -> None:
        """Take a new id after a failure: the failed commit may still take effect, and would pass for the next try's."""
        self._run_id, self._started, self._tally = new_run_id(), datetime.now(UTC), Tally()

    def _commit_in_turn(self, documents: dict[str, Document], options: LakeOptions) -> Commit | None:
        while True:
            try:
                with commits.locked(self._output, options) as begun:
                    transaction = replace(begun, run_id=self._run_id, started=self._started)
                    with commits.explained(transaction):
                        return self._commit(transaction, documents)
            except (Locked, Overlap):
                time.sleep(WAIT_SECONDS)
            except BaseException:
                self._start_run()
                raise

    def _commit(self, transaction: Transaction, documents: dict[str, Document]) -> Commit | None:
        writing.refuse_lost_attachments(transaction)
        rules = _StreamRules(transaction.options)
        tasks, planned = self._plan(transaction, rules, {key: document.source for key, document in documents.items()})
        wanted = [_unless_unusable(documents[task.document_id], rules) for task in tasks]
        staged = writing.stage(transaction, tasks, wanted) if tasks else []
        before = total([self._tally, planned])
        if following := writing.commit(transaction, staged, before, last=True):
            commits.publish(following)
        self._tally = total([before, *(work.tally for work in staged if work.tally)])
        return following.head if following else None

    def _plan(self, transaction: Transaction, rules: Rules, sources: dict[str, Source]) -> tuple[list[Task], Tally]:
        """Only the entries that share an id or a name with a source are compared."""
        store = transaction.store
        keys = {key for source in sources.values() for key in _keys(source)}
        self._index.update(transaction)
        held = [
            read_entries(shard, store, wanted=lambda entry: not keys.isdisjoint(_keys(entry)))
            for shard, its_keys in self._index.summaries.items()
            if not keys.isdisjoint(its_keys)
        ]
        entries = {entry.document_id: entry for part in held for entry in part.entries}
        outdated = store.each(lambda key: _is_outdated(sources[key], entries.get(key), transaction.options), sources)
        fresh = [source for source, is_outdated in zip(sources.values(), outdated, strict=True) if not is_outdated]
        tasks, tally = settle(rules, [compare(rules, fresh, held, [])], [])
        for asked, counts in check_versions(rules, tasks):
            tasks, tally = tasks + asked, total([tally, counts])
        # The other entries were read only for their names, and say nothing about the output as a whole.
        return [task for task in tasks if task.reason], replace(tally, lacking=0, moved=[])


def _is_outdated(source: Source, entry: Entry | None, options: Options) -> bool:
    """Whether the output's version may be the newer one. Versions have no order, so the source itself is asked.

    If it has yet another version by now, or is gone, the one that arrived later counts as the newer.
    """
    if not entry or entry.status is Status.FAILED or source.version in (None, entry.latest.version):
        return False
    now = probe(replace(source, size=None, version=None), options).version
    if now and now in (source.version, entry.version, entry.latest.version):
        return now != source.version
    return source.seen_at <= (entry.seen_at or entry.time.timestamp())


def _unless_unusable(document: Document, rules: _StreamRules) -> Document:
    """The document, or a failed one that says why it cannot be written. Any old rows then stay, as stale."""
    fault = rules.refusals.get(document.source.document_id)
    if not fault and hourly_spool.has_expired(document, rules.options):
        fault = ExtractionError(Code.REMOTE_FETCH_INTERRUPTED, EXPIRED)
    return Document.failed(document.source, document.options, fault) if fault else document


def _keys(each: Source | Entry) -> tuple[int, int]:
    return hash(each.document_id), hash(name_key(each.path))


def _keys_of_entries(entries: list[Entry]) -> frozenset[int]:
    return frozenset(key for entry in entries for key in _keys(entry))
