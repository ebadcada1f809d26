from pagebeam.extraction import child_calls
from pagebeam.records.frames import Page
from pagebeam.records.options import Options
from pagebeam.sources.source import Source


def read_pages(path, **options):
    """A file's pages, read in this process: starting a child takes longer than these tests do."""
    options = Options.checked(ocr="never", window_pages=10_000, **options)
    [document] = child_calls.start([Source(str(path))], options, None)
    return [frame for frame in document.frames() if isinstance(frame, Page)]
