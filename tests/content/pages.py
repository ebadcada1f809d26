from contextlib import closing

from pagebeam.extraction import child_calls
from pagebeam.inputs.reader import open_reader
from pagebeam.pdf.document import open_document
from pagebeam.records.frames import Page
from pagebeam.records.options import Options
from pagebeam.sources.source import Source, source_at


def read_pages(path, **options):
    """A file's pages, read in this process: starting a child takes longer than these tests do."""
    options = Options.checked(ocr="never", window_pages=10_000, **options)
    [document] = child_calls.start([Source(str(path))], options, None)
    return [frame for frame in document.frames() if isinstance(frame, Page)]


def first_page(path, *, fallback=False):
    """What either engine finds on it, before layout."""
    with (
        closing(open_reader(source_at(str(path)), Options(), whole=True)) as reader,
        closing(open_document(reader, Options(), fallback=fallback)) as pdf,
        pdf.page(0) as page,
    ):
        return page.content()
