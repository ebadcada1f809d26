"""The document that a child has open. It stays open between tasks, since the next is likely to want it too."""

from contextlib import AbstractContextManager, ExitStack

from pagebeam.extraction.batches import PdfEngine
from pagebeam.inputs.reader import open_reader
from pagebeam.pdf.document import PdfDocument, open_document
from pagebeam.pool.limits import limited
from pagebeam.records.diagnostics import Diagnostic
from pagebeam.records.options import Options
from pagebeam.sources.source import Source

OPENING_TIMEOUTS = 5  # Opening gets this many times a page's time, since it may have to rebuild the file's index.


class OpenPdf:
    """One version of a source, and each engine's view of it once that is asked for."""

    def __init__(self, source: Source, options: Options) -> None:
        self.options = options
        self.document_id = source.document_id
        self.reader = open_reader(source, options, whole=options.pages is None)
        self._held = ExitStack()
        self._held.callback(self.reader.close)
        self._documents: dict[PdfEngine, PdfDocument] = {}
        self._counted = 0

    def document(self, engine: PdfEngine) -> PdfDocument:
        if engine not in self._documents:
            with self.opening_limits():
                document = open_document(self.reader, self.options, fallback=engine is PdfEngine.PDFPLUMBER)
            self._held.callback(document.close)
            self._documents[engine] = document
        return self._documents[engine]

    def opening_limits(self) -> AbstractContextManager[None]:
        return limited(OPENING_TIMEOUTS * self.options.page_timeout, self.options.max_memory_mb)

    def page_limits(self, index: int) -> AbstractContextManager[None]:
        return limited(self.options.page_timeout, self.options.max_memory_mb, index)

    def errors(self, engine: PdfEngine) -> list[Diagnostic]:
        """What has been noticed so far about the file as a whole."""
        document = self._documents.get(engine)
        return [*self.reader.warnings, *(document.errors if document else ())]

    def take_fetched(self) -> int:
        """The bytes fetched since this was last asked."""
        before, self._counted = self._counted, self.reader.fetched
        return self._counted - before

    def close(self) -> None:
        self._held.close()


_current: OpenPdf | None = None


def open_pdf(source: Source, options: Options) -> OpenPdf:
    """The current document if it is that version of that source, else that one in its place."""
    global _current
    if not (_current and _current.reader.source == source and _current.options == options):
        close_current()
        _current = OpenPdf(source, options)
    return _current


def close_current() -> None:
    global _current
    current, _current = _current, None
    if current:
        current.close()
