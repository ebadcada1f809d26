"""Staging new shards, and rewritten ones. Runs in a child."""

import posixpath
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import compress

from msgspec import Struct
from msgspec.structs import asdict, replace

from pagebeam.extraction.document import Document
from pagebeam.formats.batch import BatchWriter, Written
from pagebeam.formats.registry import DATASETS
from pagebeam.formats.rewrite import is_outdated, merge_files
from pagebeam.lake import ledger
from pagebeam.lake.commits import Patch, new_patch
from pagebeam.lake.entries import ID_CHARS, PER_DOCUMENT_FOLDERS, Entry, Outcome
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.store import OutputStore
from pagebeam.lake.transaction import Transaction
from pagebeam.pool.limits import limited
from pagebeam.records.frames import Frame
from pagebeam.sources.source import Source

# Writing needs this much whatever the page, for pyarrow and its row groups, so lower limits do not apply to it.
LEAST_SECONDS, LEAST_MEMORY_MB = 5.0, 400
KEPT_CHARS = 55  # Of a name that gets an id. At four bytes each, any disk still takes it.


class Addition(Struct, frozen=True):
    """A document to write, and the files of its own that its previous version has."""

    document: Document
    outcome: Outcome
    old_files: list[str]


class Edit(Struct, frozen=True):
    """A change to a document in an old shard: its `entry` is amended, or with none its rows are dropped."""

    shard: str  # By its file in the ledger.
    document_id: str = ""  # With none, the shard is only brought to today's schema.
    entry: Entry | None = None
    remove: list[str] = []


def write(transaction: Transaction, additions: list[Addition]) -> list[str]:
    """Stage documents in every format, and return the patch."""
    options = transaction.options
    with new_patch(transaction) as patch:
        with BatchWriter(options.formats, str(patch.folder), patch.stem, options) as writer:
            written = [
                (each, writer.write(each.document.source, _limited(each.document, options))) for each in additions
            ]
        foreign = _foreign_names(transaction.store, written)
        entries, now = [], datetime.now(UTC)
        for addition, result in written:
            document, source = addition.document, addition.document.source
            files = [_rename_with_id(patch, name, source) if name in foreign else name for name in result.files]
            entry = Entry(
                **asdict(addition.outcome),
                document_id=source.document_id,
                uri=source.uri,
                root=source.root,
                path=source.path,
                manifest=source.extra,
                page_count=document.page_count,
                page_types=result.page_types,
                quality=result.quality.overall_quality,
                confidence=result.quality.avg_confidence,
                readability=result.quality.readability,
                language=result.language,
                tables=result.tables,
                seconds=round(document.opening_seconds + sum(batch.seconds for batch in document.batches), 4),
                files=sorted(files),
                run_id=transaction.run_id,
                time=now,
                seen_at=source.seen_at or None,
            )
            entries.append(entry)
            patch.remove += [name for name in addition.old_files if name not in files]
        patch.write_lines(ledger.DOCUMENTS, entries)
    return [patch.name]


def rehearse(document: Document, options: LakeOptions) -> None:
    """Write one document to nowhere, to see whether it can be written."""
    with tempfile.TemporaryDirectory() as folder, BatchWriter(options.formats, folder, "rehearsal", options) as writer:
        writer.write(document.source, _limited(document, options))


def rewrite(transaction: Transaction, shards: list[str], edits: list[Edit]) -> list[str]:
    """Stage one shard in place of these, with the edits made and nothing extracted. Returns the patch, if any.

    It has the id of the first, by which a run finds a document whose shard one of its earlier commits has replaced.
    """
    store = transaction.store
    old = [entry for shard in shards for entry in ledger.read_shard(store, shard)]
    edited = {edit.document_id: edit.entry for edit in edits}
    entries = [kept for entry in old if (kept := edited.get(entry.document_id, entry))]
    copied = {name for entry in old for name in entry.shared_files}
    if len(entries) == len(old) and len(shards) == 1:  # No row goes, so only a new schema is a reason to copy.
        copied = {name for name in copied if transaction.migrates and _is_outdated(transaction, name)}
        if not copied and not any(edited):
            return []
    with new_patch(transaction, ledger.shard_id(shards[0])) as patch:
        patch.remove += [*shards, *sorted(copied), *(name for edit in edits for name in edit.remove)]
        if entries := _copy_rows(transaction, patch, entries, copied):
            patch.write_lines(ledger.DOCUMENTS, entries)
    return [patch.name]


def _limited(document: Document, options: LakeOptions) -> Iterator[Frame]:
    """The document's frames. A page's limits hold while each is assembled, and while the caller writes it."""
    frames = document.frames(options)
    while True:
        with limited(max(options.page_timeout, LEAST_SECONDS), max(options.max_memory_mb, LEAST_MEMORY_MB)):
            if (frame := next(frames, None)) is None:
                return
            yield frame


def _is_outdated(transaction: Transaction, name: str) -> bool:
    dataset, store = DATASETS[posixpath.dirname(name)], transaction.store
    return store.exists(name) and is_outdated(store.uri(name), dataset, transaction.options)


def _foreign_names(store: OutputStore, written: list[tuple[Addition, Written]]) -> set[str]:
    """The staged Markdown and text whose places in the output are taken by files that are not ours."""
    new = [
        name
        for addition, result in written
        for name in result.files
        if name.startswith(PER_DOCUMENT_FOLDERS) and name not in addition.old_files
    ]
    return set(compress(new, store.each(store.exists, new)))


def _rename_with_id(patch: Patch, name: str, source: Source) -> str:
    stem, suffix = posixpath.splitext(name)
    folder, base = posixpath.split(stem)
    other = f"{folder}/{base[:KEPT_CHARS]}-{source.document_id[:ID_CHARS]}{suffix}"
    patch.path(name).rename(patch.path(other))
    return other


def _copy_rows(transaction: Transaction, patch: Patch, entries: list[Entry], files: set[str]) -> list[Entry]:
    """Copy these documents' rows from `files` into one file for each table, and return their amended entries.

    A file that has been deleted keeps its name, so that a run over its documents sees that they need writing.
    """
    store, documents_in = transaction.store, defaultdict(set)
    for entry in entries:
        for name in files.intersection(entry.files):
            documents_in[name].add(entry.document_id)
    renamed = {
        name: f"{posixpath.dirname(name)}/{patch.stem}{posixpath.splitext(name)[1]}"
        for name in filter(store.exists, sorted(documents_in))
    }
    for merged in set(renamed.values()):
        wanted = {store.uri(name): documents_in[name] for name in renamed if renamed[name] == merged}
        merge_files(wanted, str(patch.path(merged)), DATASETS[posixpath.dirname(merged)], transaction.options)
    return [replace(entry, files=[renamed.get(name, name) for name in entry.files]) for entry in entries]
