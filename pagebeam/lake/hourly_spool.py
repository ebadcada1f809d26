"""The spool of a job without end: a folder for each hour, which goes once the job has moved well past it.

Pages outlast their commit, since a runner may replay it and other steps of the pipeline may still be reading them.
"""

import time

from pagebeam.extraction.document import Document
from pagebeam.lake.ledger import numbered
from pagebeam.lake.store import open_store
from pagebeam.records.options import Options

HOURS = "hours"
HOUR_SECONDS = 3600
KEPT_HOURS = 3


def this_hour(spool: str | None) -> str | None:
    return spool and f"{spool}/{HOURS}/{int(time.time() // HOUR_SECONDS)}"


def spool_of(document: Document) -> str | None:
    """The spool that has a streamed document's hour."""
    return document.spool.rpartition(f"/{HOURS}/")[0] if document.spool and document.source.seen_at else None


def expire(spool: str, oldest_needed: float, options: Options) -> None:
    """Delete the hours that ended long before a time on the wall clock."""
    store = open_store(spool, options)
    for name, hour in numbered(store, HOURS).items():
        if hour + KEPT_HOURS < oldest_needed // HOUR_SECONDS:
            store.remove_folder(name)


def has_expired(document: Document, options: Options) -> bool:
    """Whether some of its pages are gone. That is looked into only if they are old enough."""
    if not (spool := spool_of(document)) or time.time() - document.source.seen_at < KEPT_HOURS * HOUR_SECONDS:
        return False
    uris = [document.front_matter.uri, *(batch.drafts.uri for batch in document.batches)]
    store = open_store(spool, options)
    return not all(store.each(store.exists, {uri.removeprefix(f"{spool}/") for uri in uris if uri}))
