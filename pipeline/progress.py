"""The progress bar. Beam's local runner has no live metrics, so each result is reported as it is made."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pagebeam.extraction.batches import PageBatch
from pagebeam.extraction.document import Document

LAYOUT = "{percentage:3.0f}% |{bar}| {n:,.0f} of {total:,} documents{postfix} [{elapsed}<{remaining}]"

_bars: list[Callable[[Document | PageBatch], None]] = []


def report(result: Document | PageBatch) -> None:
    """Advance the bar, if there is one, by a document that has been opened or a batch that has been read."""
    for advance in _bars:
        advance(result)
        for batch in result.batches if isinstance(result, Document) else ():
            advance(batch)


@contextmanager
def progress_bar(documents: int) -> Iterator[None]:
    """Draw on standard error while this process extracts. Each page counts as its share of its document."""
    from tqdm import tqdm

    lock = threading.Lock()
    unfinished: dict[str, tuple[int, int]] = {}  # Each document's pages, and how many of them are left.
    pages = 0

    def advance(result: Document | PageBatch) -> None:
        nonlocal pages
        address = (result if isinstance(result, Document) else result.asked).source.address
        with lock:
            if isinstance(result, Document):
                count, left, share = result.page_count, result.page_count, float(not result.page_count)
            else:
                count, left = unfinished.pop(address, (1, 0))
                left, share, pages = left - len(result.pages), len(result.pages) / count, pages + len(result.pages)
            if left > 0:
                unfinished[address] = count, left
            bar.set_postfix_str(f"{pages:,} pages", refresh=False)
            bar.update(min(share, documents - bar.n))

    with tqdm(total=documents, bar_format=LAYOUT, leave=False, miniters=0, smoothing=0, disable=not documents) as bar:
        _bars.append(advance)
        try:
            yield
        finally:
            _bars.remove(advance)
