"""The planner: it joins a listing with the ledger, and gives a task for each document that needs work.

`compare` takes documents by their id, and `settle` takes its results by their name. One machine calls each once, on
everything. A cluster calls them on a bucket of ids, and then of names, at a time.
"""

import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from pagebeam.formats.files import OWN_SUFFIXES
from pagebeam.inputs.listing import Findings
from pagebeam.lake import ledger
from pagebeam.lake.entries import ID_CHARS, Entry
from pagebeam.lake.refresh_rules import Rules
from pagebeam.lake.runs import Reason, Tally, total
from pagebeam.lake.store import OutputStore
from pagebeam.sources.addresses import is_local
from pagebeam.sources.local import dead_link_above
from pagebeam.sources.probe import probe
from pagebeam.sources.source import Source

# A prune of more documents than this, and of more than this share of an input, is more likely a mishap than meant.
MASS_REMOVAL_DOCUMENTS, MASS_REMOVAL_SHARE = 20, 0.1


class Task(Struct, frozen=True):
    """A source to extract, or else a document to remove or to give a `new_root`. `shard` has its `previous` entry."""

    document_id: str
    reason: Reason | None  # None until its host has said whether there is one.
    source: Source | None
    previous: Entry | None = None
    shard: str = ""
    lost: bool = False  # Some file of the previous entry's is gone from the output.
    new_root: str = ""

    @property
    def uri(self) -> str:
        return self.source.uri if self.source else self.previous.uri if self.previous else ""


class ShardEntries(Struct, frozen=True):
    """A shard's entries, or some of them. The documents in `lost` have a file that is gone from the output."""

    shard: str
    entries: list[Entry]
    lost: frozenset[str] = frozenset()


class ListingResult(Struct, frozen=True):
    """How the listing of one input ended."""

    root: str
    matched: bool
    prunable: bool  # Pruning was asked for, and the listing found something and missed nothing.
    tally: Tally

    @classmethod
    def of(cls, listing: Findings, prune: bool) -> "ListingResult":
        unmatched = [] if listing.matched or listing.problems else [listing.root]
        tally = Tally(
            skipped_files=listing.skipped,
            skipped_links=listing.links,
            passed_over=listing.passed_over,
            unmatched=unmatched,
            incomplete=listing.problems,
        )
        return cls(listing.root, listing.matched > 0, prune and listing.complete and listing.matched > 0, tally)

    @classmethod
    def joined(cls, parts: Sequence["ListingResult"], prune: bool) -> "ListingResult":
        """From those of an input and of its containers, where other workers listed them."""
        root, matched, tally = parts[0].root, any(part.matched for part in parts), total(part.tally for part in parts)
        tally.unmatched = [] if matched or tally.incomplete else [root]
        return cls(root, matched, prune and matched and not tally.incomplete, tally)


class Comparison(Struct):
    """What `compare` found for some documents."""

    tasks: list[Task] = []
    # For each document that the output holds: its path, its size, and its input unless that is one of this run's.
    names: list[tuple[str, int | None, str]] = []
    removals: dict[str, tuple[int, int]] = {}  # By prunable input: how many of its documents vanished, and of how many.
    tally: Tally = field(default_factory=Tally)


def read_entries(
    shard: str, store: OutputStore, *, from_listing: bool = False, wanted: Callable[[Entry], bool] | None = None
) -> ShardEntries:
    """Read a shard, and look for its files. A caller that reads every shard can share one listing among them."""
    entries = list(filter(wanted, ledger.read_shard(store, shard)))
    if not shard.startswith(ledger.DOCUMENTS):  # An interrupted commit has yet to put it in place.
        return ShardEntries(shard, entries)
    names = list({name for entry in entries for name in entry.files})
    found = map(store.exists_cached, names) if from_listing else store.each(store.exists, names)
    gone = {name for name, exists in zip(names, found, strict=True) if not exists}
    lost = frozenset(entry.document_id for entry in entries if not gone.isdisjoint(entry.files))
    return ShardEntries(shard, entries, lost)


def merge_sources(listed: Iterable[Source]) -> tuple[dict[str, Source], int]:
    """One source for each document, and how many manifest rows a later one for the same document overrode."""
    merged: dict[str, Source] = {}
    overridden = 0
    for source in listed:
        other = merged.setdefault(document_id := source.document_id, source)
        if other is not source:
            overridden += bool(source.row and other.row)
            last_row = max(other, source, key=lambda each: (each.row, bool(each.extra)))
            first_input = min(other, source, key=lambda each: (each.root, -each.row, each.path))
            merged[document_id] = replace(first_input, extra=last_row.extra, row=last_row.row)
    return merged, overridden


def compare(
    rules: Rules, listed: Iterable[Source], held: Iterable[ShardEntries], listings: Sequence[ListingResult]
) -> Comparison:
    """The work on these documents. An unlisted one is removed if its input is prunable, or is forgotten."""
    sources, overridden = merge_sources(listed)
    found = Comparison(tally=Tally(listed=len(sources), repeated_rows=overridden))
    prunable = {listing.root for listing in listings if listing.prunable}
    named = {*(listing.root for listing in listings if listing.matched), *rules.options.forget}
    for part in held:
        for entry in part.entries:
            found.names.append((entry.path, entry.size, "" if entry.root in named else entry.root))
            source, lost = sources.pop(entry.document_id, None), entry.document_id in part.lost
            vanished = not source and entry.root in prunable
            if vanished and (link := dead_link_above(entry.uri)):
                vanished, found.tally.incomplete = False, [f"{link}: this link leads nowhere"]
            if entry.root in prunable and entry.root not in rules.options.forget:
                gone, of = found.removals.get(entry.root, (0, 0))
                found.removals[entry.root] = gone + vanished, of + 1
            if source:
                source = probe(source, rules.options) if is_local(source.address) else source
                if (reason := rules.reason(source, entry, lost=lost)) or rules.must_ask(source, entry):
                    source = replace(source, path=entry.path)
                    found.tasks.append(Task(entry.document_id, reason, source, entry, part.shard, lost))
                else:
                    found.tally.count_unchanged(entry)
                    found.tasks += adoption(rules, source, entry, part.shard)
            elif vanished or entry.root in rules.options.forget:
                found.tasks.append(Task(entry.document_id, Reason.VANISHED, None, entry, part.shard))
            else:
                found.tally.lacking += lost or entry.options.formats != rules.settings.formats
    found.tasks += [Task(document_id, Reason.NEW, source) for document_id, source in sources.items()]
    return found


def adoption(rules: Rules, source: Source, entry: Entry, shard: str) -> list[Task]:
    """The task, if one is needed, that moves an unchanged document from a forgotten input to the one that lists it."""
    root = rules.root_after(source, entry)
    return [] if root == entry.root else [Task(entry.document_id, Reason.ADOPTED, None, entry, shard, new_root=root)]


def settle(
    rules: Rules, parts: Sequence[Comparison], removals: Iterable[dict[str, tuple[int, int]]]
) -> tuple[list[Task], Tally]:
    """Name the new documents, and hold back mass removals. `removals` are those of every comparison in the job."""
    refused = {} if rules.options.allow_mass_removal else _mass_removals(removals)
    tasks = [task for part in parts for task in part.tasks]
    new = [task.source for task in tasks if task.source and task.reason is Reason.NEW]
    names = [name for part in parts for name in part.names] if new else []
    elsewhere: dict[object, str] = {(path, size): root for path, size, root in names if root and size}
    tasks = _new_tasks(new, {name_key(path) for path, _, _ in names}) + [
        task for task in tasks if task.previous and (task.source or task.previous.root not in refused)
    ]
    settled = Tally(
        planned=dict(Counter(task.reason for task in tasks if task.reason)),
        moved=list({root for source in new if (root := elsewhere.get((source.path, source.size)))}),
        refused_prunes=list(refused.values()),
    )
    return tasks, total([settled, *(part.tally for part in parts)])


def name_key(path: str) -> str:
    """The same for paths whose Markdown or text would share a name on some disk."""
    return unicodedata.normalize("NFC", _own_path(path)).casefold()


def _mass_removals(removals: Iterable[dict[str, tuple[int, int]]]) -> dict[str, str]:
    """For each input that would lose too much, a phrase that says how much."""
    vanished, held = Counter[str](), Counter[str]()
    for root, (gone, of) in (item for some in removals for item in some.items()):
        vanished[root] += gone
        held[root] += of
    return {
        root: f"{gone:,} of the {held[root]:,} documents from {root}"
        for root, gone in vanished.items()
        if gone > max(MASS_REMOVAL_DOCUMENTS, MASS_REMOVAL_SHARE * held[root])
    }


def _new_tasks(sources: Iterable[Source], taken: set[str]) -> list[Task]:
    """A path whose `name_key` is `taken`, or is another's, gets part of the document's id."""
    tasks = []
    for source in sorted(sources, key=lambda source: source.uri):
        document_id, path = source.document_id, _own_path(source.path)
        if (key := name_key(path)) in taken:
            stem, suffix = posixpath.splitext(path)
            path = f"{stem}-{document_id[:ID_CHARS]}{suffix}"
        taken.add(key)
        tasks.append(Task(document_id, Reason.NEW, replace(source, path=path)))
    return tasks


def _own_path(path: str) -> str:
    """No folder may have the name of a document's file."""
    return re.sub(rf"(?i)(\.(?:{OWN_SUFFIXES}))/", r"\1_/", path)
