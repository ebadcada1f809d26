"""Reading a window of pages. Runs in a child."""

import time
from contextlib import suppress

from msgspec.structs import replace

from pagebeam.content.page import PageContent
from pagebeam.extraction.cache import PageCache
from pagebeam.extraction.drafts import Draft, Packed, failed_draft
from pagebeam.extraction.faults import SOURCE_FAULTS, explain, fallback_note, next_engine
from pagebeam.extraction.opened import Opened, close_current, opened
from pagebeam.extraction.parcel import Parcel
from pagebeam.extraction.work import Attempt, Engine, Piece
from pagebeam.layout.page import lay_out
from pagebeam.ocr.routing import Route, route
from pagebeam.pdf.page import PageHandle
from pagebeam.pool.watch import limited
from pagebeam.records.diagnostics import Code, Diagnostic, ExtractionError, Severity
from pagebeam.records.frames import Page
from pagebeam.records.options import Options
from pagebeam.records.page import PageType


def read_window(attempt: Attempt, options: Options, spool: str | None) -> Piece:
    """Give each page a draft, or leave it for OCR."""
    began, window = time.perf_counter(), attempt.window
    cache = PageCache.of(window.source, options)
    known = cache.get(window.pages) if cache and not (options.force or attempt.ocr) else {}
    wanted = [index for index in window.pages if index not in known]
    fresh, errors, fetched = _read_pages(attempt, wanted, options) if wanted else ({}, [], 0)
    if cache:
        cache.put(fresh)
    known |= fresh
    pages = sorted(known)
    drafts = [known[index] for index in pages]
    return Piece(
        window=window,
        drafts=Parcel.pack([draft.data for draft in drafts], spool, options),
        pages=pages,
        awaiting_ocr=[index for index in window.pages if index not in known],
        errors=errors + [error for draft in drafts for error in draft.errors],
        recognised=sum(draft.recognised for draft in fresh.values()),
        seconds=time.perf_counter() - began,
        fetched=fetched,
    )


def _read_pages(
    attempt: Attempt, pages: list[int], options: Options
) -> tuple[dict[int, Packed], list[Diagnostic], int]:
    """The drafts, what was noticed about the whole file, and the bytes fetched."""
    source, fault = attempt.window.source, attempt.given_up
    if not fault:
        try:
            current = opened(source, options)
            if len(pages) > 1 and not attempt.faults:
                _look_ahead(current, pages, attempt.window.engine)
            drafts = {index: draft for index in pages if (draft := _read_page(current, attempt, index))}
            current.reader.check()
            return drafts, current.errors(attempt.window.engine), current.take_fetched()
        except Exception as error:  # The file is out of reach or has changed, so none of these pages can be trusted.
            fault = explain(error, options, Code.PAGE_CRASHED)
            close_current()
    return {index: failed_draft(source, index, fault).packed() for index in pages}, [], 0


def _look_ahead(current: Opened, pages: list[int], engine: Engine) -> None:
    with suppress(Exception):  # A page will meet the fault again, and report it.
        document = current.document(engine)
        for index in pages:
            with current.page_limits(index):
                document.look_ahead(index)


def _read_page(current: Opened, attempt: Attempt, index: int) -> Packed | None:
    """Read a page with the first engine that can, or say why none could. None leaves it for OCR."""
    faults = list(attempt.faults.get(index, ()))
    while engine := next_engine(faults, attempt.window.engine):
        try:
            draft = _draft(current, attempt, index, engine)
        except Exception as error:
            faults.append(explain(error, current.options, Code.PAGE_CRASHED))
            if faults[-1].code in SOURCE_FAULTS:
                raise
            continue
        if draft and faults:
            if not draft.page.spans:  # The second engine passes over what it cannot parse, so this proves nothing.
                break
            draft.page.errors.insert(0, fallback_note(faults[0], index))
        return draft.packed() if draft else None
    return failed_draft(current.reader.source, index, faults[0]).packed()


def _draft(current: Opened, attempt: Attempt, index: int, engine: Engine) -> Draft | None:
    with current.page_limits(index), current.document(engine).page(index) as handle:
        content = handle.content()
        routed = route(content, current.options.ocr, handle)
        if not routed.needs_ocr:
            page_type, dpi = routed.page_type, None
        elif attempt.ocr or engine is Engine.PDFPLUMBER:
            content, page_type, dpi = _recognised(handle, content, routed, attempt, index, current.options)
        else:
            return None
        layout = lay_out(content, index)
    extras = handle.extras
    errors = content.errors + extras.errors
    width, height = (content.height, content.width) if content.turn % 2 else (content.width, content.height)
    page = Page(
        document_id=current.document_id,
        page_index=index,
        page_number=index + 1,
        page_label=extras.label,
        width=round(width, 2),
        height=round(height, 2),
        rotation=extras.rotation,
        page_type=page_type,
        spans=layout.spans,
        blocks=layout.blocks,
        tables=layout.tables,
        annotations=extras.annotations,
        errors=[replace(error, page_index=index) for error in errors],
    )
    return Draft(page, layout.hints, extras.links, extras.form_fields, extras.attachments, dpi)


def _recognised(
    handle: PageHandle, content: PageContent, routed: Route, attempt: Attempt, index: int, options: Options
) -> tuple[PageContent, PageType, int | None]:
    """The page as OCR reads it, and at what dpi. If that fails, the page keeps its native text."""
    from pagebeam.ocr.reading import recognise  # Its libraries take longer to import than a child to start.

    try:
        if fault := attempt.ocr_faults.get(index):
            raise fault
        if handle.pdfium is None:
            raise ExtractionError(Code.OCR_FAILED, "The page needs OCR, and PDFium cannot draw it")
        with limited(options.ocr_timeout, options.max_memory_mb, index, ocr=True):
            recognised = recognise(handle.pdfium, content, routed, options)
        return recognised.content, recognised.page_type, recognised.dpi
    except Exception as error:
        content.errors.append(explain(error, options, Code.OCR_FAILED).diagnostic(Severity.ERROR))
        return content, routed.page_type, None
