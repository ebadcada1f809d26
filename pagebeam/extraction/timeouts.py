"""Giving up a document whose every page would wait for a time-out."""

from pagebeam.records.diagnostics import Code, ExtractionError

MOST_TIMEOUTS = 5  # Slow faults with no page read between them.
SLOW_FAULTS = {Code.PAGE_TIMEOUT, Code.REMOTE_FETCH_INTERRUPTED}


class TimeoutCounter:
    """Each document's slow faults since a page of it was last read."""

    def __init__(self) -> None:
        self._faults: dict[str, list[ExtractionError]] = {}

    def add(self, document_id: str, fault: ExtractionError) -> None:
        if fault.code in SLOW_FAULTS:
            self._faults.setdefault(document_id, []).append(fault)

    def clear(self, document_id: str) -> None:
        self._faults.pop(document_id, None)

    def verdict(self, document_id: str) -> ExtractionError | None:
        """The error for the pages that are left, if the document is given up."""
        if len(faults := self._faults.get(document_id, [])) < MOST_TIMEOUTS:
            return None
        fault = faults[MOST_TIMEOUTS - 1]
        message = f"The document was given up after {MOST_TIMEOUTS} failures in a row. {fault.message}"
        return ExtractionError(fault.code, message, fault.hint)
