"""Staging new shards, and rewritten ones. Runs in a child."""

import posixpath
from collections import defaultdict
from datetime import UTC, datetime
from itertools import compress

from msgspec import Struct
from msgspec.structs import asdict, replace

from pagebeam.extraction.document import Document
from pagebeam.formats.batch import Written, write_batch
from pagebeam.formats.rewrite import merge_files
from pagebeam.lake import ledger
from pagebeam.lake.commits import Patch, Transaction, new_patch
from pagebeam.lake.entries import ID_CHARS, PER_DOCUMENT_FOLDERS, Entry, Outcome
from pagebeam.lake.store import Store
from pagebeam.sources.source import Source

KEPT_CHARS = 55  # Of a name that gets an id. At four bytes each, any disk still takes it.


class Addition(Struct, frozen=True):
    """A document to write, and the files of its own that its previous version has."""

    document: Document
    outcome: Outcome
    old_files: list[str]


class Edit(Struct, frozen=True):
    """A change to a document in an old shard: its `entry` is amended, or with none its rows are dropped."""

    shard: str  # By its file in the ledger.
    document_id: str
    entry: Entry | None = None
    remove: list[str] = []


def write_shard(transaction: Transaction, additions: list[Addition]) -> str:
    """Stage documents in every format, and return the patch."""
    options, documents = transaction.options, [addition.document for addition in additions]
    with new_patch(transaction) as patch:
        results = write_batch(documents, options.formats, str(patch.folder), patch.stem, options)
        written = list(zip(additions, results, strict=True))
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
                page_count=document.page_count,
                page_types=result.page_types,
                quality=result.quality,
                seconds=round(document.seconds, 4),
                files=sorted(files),
                run_id=transaction.run_id,
                time=now,
            )
            entries.append(entry)
            patch.remove += [name for name in addition.old_files if name not in files]
        patch.write_lines(ledger.DOCUMENTS, entries)
    return patch.name


def rewrite_shards(transaction: Transaction, shards: list[str], edits: list[Edit]) -> str:
    """Stage one shard in place of these, with the edits made and nothing extracted, and return the patch."""
    store = transaction.store
    old = [entry for shard in shards for entry in ledger.read_shard(store, shard)]
    edited = {edit.document_id: edit.entry for edit in edits}
    entries = [kept for entry in old if (kept := edited.get(entry.document_id, entry))]
    with new_patch(transaction) as patch:
        patch.remove += [*shards, *(name for edit in edits for name in edit.remove)]
        if len(entries) < len(old) or len(shards) > 1:
            patch.remove += sorted({name for entry in old for name in entry.shared_files})
            entries = _copy_rows(transaction, patch, entries)
        if entries:
            patch.write_lines(ledger.DOCUMENTS, entries)
    return patch.name


def _foreign_names(store: Store, written: list[tuple[Addition, Written]]) -> set[str]:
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


def _copy_rows(transaction: Transaction, patch: Patch, entries: list[Entry]) -> list[Entry]:
    """Copy these documents' rows into one file for each table, and return their entries with the new names.

    A file that has been deleted keeps its name, so that a run over its documents sees that they need writing.
    """
    store, documents_in = transaction.store, defaultdict(set)
    for entry in entries:
        for name in entry.shared_files:
            documents_in[name].add(entry.document_id)
    renamed = {
        name: f"{posixpath.dirname(name)}/{patch.stem}{posixpath.splitext(name)[1]}"
        for name in filter(store.exists, sorted(documents_in))
    }
    for merged in set(renamed.values()):
        wanted = {store.uri(name): documents_in[name] for name in renamed if renamed[name] == merged}
        merge_files(wanted, str(patch.path(merged)), transaction.options)
    return [replace(entry, files=[renamed.get(name, name) for name in entry.files]) for entry in entries]
