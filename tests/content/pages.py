from pagebeam.extraction import tasks
from pagebeam.extraction.document import Document
from pagebeam.extraction.work import Attempt
from pagebeam.records.frames import Page
from pagebeam.records.options import Options
from pagebeam.sources.source import Source


def read_pages(path, **options):
    """A file's pages, read in this process: starting a child takes longer than these tests do."""
    options = Options.checked(ocr="never", **options)
    plan = tasks.plan(Source(str(path)), options, None, [])
    pieces = [tasks.read(Attempt(window), options, None) for window in plan.windows(options.pages, 8)]
    return [frame for frame in Document(plan, pieces).frames() if isinstance(frame, Page)]
