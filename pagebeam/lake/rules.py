"""When a source is extracted again, and when the result replaces what the output holds."""

import hashlib
import os
from functools import cached_property

import msgspec

from pagebeam.extraction.document import Document
from pagebeam.extraction.faults import SOURCE_FAULTS
from pagebeam.formats.kinds import Format
from pagebeam.lake.entries import Entry, Outcome, Settings
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.runs import Reason, serious
from pagebeam.ocr.engines import installed_version
from pagebeam.records.diagnostics import Code, Diagnostic, Severity, UsageError
from pagebeam.records.document import Status
from pagebeam.records.options import OcrMode, Options
from pagebeam.records.selection import parse_pages
from pagebeam.sources.probe import probe
from pagebeam.sources.source import Source, source_at

MOST_RETRIES = 5
OCR_REACH = [OcrMode.NEVER, OcrMode.AUTO, OcrMode.ALWAYS]

# What a user can supply or change to cure an error.
REMEDIES = {
    Code.SOURCE_PERMISSION_DENIED: "access",
    Code.PASSWORD_REQUIRED: "passwords",
    Code.OCR_UNAVAILABLE: "tesseract",
    Code.OCR_FAILED: "limits",
    Code.PAGE_TIMEOUT: "limits",
    Code.DOCUMENT_TIMEOUT: "limits",
    Code.REMOTE_FETCH_INTERRUPTED: "limits",
    Code.LIMIT_EXCEEDED: "limits",
}
# Errors that may pass by themselves.
PASSING = (REMEDIES.keys() - {Code.LIMIT_EXCEEDED}) | {
    Code.SOURCE_NOT_FOUND,
    Code.SOURCE_UNREADABLE,
    Code.SOURCE_CHANGED,
    Code.REMOTE_TLS_FAILED,
    Code.REMOTE_DNS_FAILED,
}


def settings_of(options: LakeOptions) -> Settings:
    return Settings(
        pages=options.pages,
        ocr=options.ocr,
        ocr_lang=options.ocr_lang,
        keep_headers=options.keep_headers,
        attachment_data=options.attachment_data,
        chunk_chars=options.chunk_chars if Format.CHUNKS in options.formats else None,
        formats=tuple(options.formats),
    )


class Rules:
    """The rules under one run's options."""

    def __init__(self, options: LakeOptions) -> None:
        self.options = options
        self.settings = settings_of(options)

    def refuse_narrowing(self, held: Settings, holder: str) -> None:
        """Raise a UsageError if this run would read less than was read before."""
        if self.options.force:
            return
        if not _covers(self.settings.pages, held.pages):
            before, now = f"pages {held.pages}" if held.pages else "all pages", f"--pages {self.settings.pages}"
        elif OCR_REACH.index(self.settings.ocr) < OCR_REACH.index(held.ocr):
            before, now = f"--ocr {held.ocr}", f"--ocr {self.settings.ocr}"
        elif held.ocr is not OcrMode.NEVER and _drops_a_language(self.settings.ocr_lang, held.ocr_lang):
            before, now = f"--ocr-lang {held.ocr_lang}", f"--ocr-lang {self.settings.ocr_lang}"
        else:
            return
        raise UsageError(
            f"{holder} was written with {before}, and {now} would replace that with less. "
            "Ask for as much as before, use another output, or add --force"
        )

    def reason(self, source: Source, entry: Entry, *, lost: bool) -> Reason | None:
        """Why a source that the ledger knows must be extracted again, if it must. `lost`: it lacks a file."""
        latest = entry.latest
        if self.options.force:
            return Reason.FORCED
        if (source.version, source.size, _digest(source.extra)) != (latest.version, latest.size, latest.columns):
            return Reason.CHANGED
        if latest.options != self.settings:
            return Reason.OPTIONS
        if lost and not entry.stale:
            return Reason.MISSING
        if latest.status is not Status.OK and self._is_due(source, latest):
            return Reason.RETRY
        if source.version is None and latest.status is not Status.FAILED:
            return Reason.CHANGED  # Or it may have: only reading it can tell.
        return None

    def outcome(self, document: Document, previous: Entry | None) -> Outcome:
        """What this run asked of a source, and how it went."""
        source, errors = document.source, document.errors
        faults = serious(errors)
        remedies = {REMEDIES[error.code] for error in faults if error.code in REMEDIES}
        outcome = Outcome(
            version=source.version,
            size=source.size,
            columns=_digest(source.extra),
            options=self.settings,
            status=document.status,
            errors=_worst_of_each_code(errors),
            error_count=len(faults),
            retries=0,
            lacked={remedy: self._state_of(remedy, source) for remedy in sorted(remedies)},
        )
        if faults and previous and same_request(outcome, previous.latest):
            return msgspec.structs.replace(outcome, retries=previous.latest.retries + 1)
        return outcome

    def replaces(self, document: Document, new: Outcome, old: Entry, *, lost: bool) -> bool:
        """Whether a new extraction's rows replace the old: not if they are worse, nor if they would be the same."""
        if old.status is not Status.FAILED and new.status is Status.FAILED:
            return False
        has_good_pages = old.status is Status.OK or old.error_count < old.page_count
        if has_good_pages and _is_unread(document):
            return False
        if lost:
            return True
        if old.status is not Status.FAILED:
            if (new.version, new.size) != (old.version, old.size):
                return True
            # Reading more pages may add errors to a partial document without making it worse.
            same_scope = (new.options.pages, new.options.ocr) == (old.options.pages, old.options.ocr)
            if new.error_count > old.error_count and (same_scope or old.status is Status.OK):
                return self.options.force and not same_scope
            if new.version is None:  # It may have changed.
                return True
        same_result = (new.error_count, new.errors) == (old.error_count, old.errors)
        return self.options.force or not (same_request(new, old) and same_result)

    def _is_due(self, source: Source, latest: Outcome) -> bool:
        return (
            self.options.retry_failed
            or will_retry(latest)
            or any(state != self._state_of(remedy, source) for remedy, state in latest.lacked.items())
        )

    def _state_of(self, remedy: str, source: Source) -> str:
        """A text that changes when the remedy does, and gives no secret away."""
        options = self.options
        if remedy == "tesseract":
            return self._tesseract
        if remedy == "passwords":
            return self._passwords
        if remedy == "access":
            names = {key: sorted(value) for key, value in (options.storage_options | options.http_headers).items()}
            return _digest([os.access(source.address, os.R_OK), names])
        return _digest([getattr(options, name) for name in options.__struct_fields__ if _is_limit(name)])

    @cached_property
    def _tesseract(self) -> str:
        return installed_version(self.options)

    @cached_property
    def _passwords(self) -> str:
        if not self.options.password_file:
            return ""
        file = probe(source_at(self.options.password_file), self.options)
        return _digest([file.uri, file.version])


def will_retry(latest: Outcome) -> bool:
    """Whether the next run tries again even if nothing has changed."""
    return latest.retries < MOST_RETRIES and any(error.code in PASSING for error in serious(latest.errors))


def same_request(one: Outcome, other: Outcome) -> bool:
    """Whether both read the same version with the same options."""
    return all(getattr(one, name) == getattr(other, name) for name in ("version", "size", "columns", "options"))


def _worst_of_each_code(errors: list[Diagnostic]) -> list[Diagnostic]:
    worst: dict[Code, Diagnostic] = {}
    for error in sorted(errors, key=lambda error: list(Severity).index(error.severity), reverse=True):
        worst.setdefault(error.code, error)
    return list(worst.values())


def _is_unread(document: Document) -> bool:
    """Whether each of its pages failed, or its source gave out half-way."""
    faults = serious(document.errors)
    failed_pages = {error.page_index for error in faults} - {None}
    return 0 < document.page_count == len(failed_pages) or any(error.code in SOURCE_FAULTS for error in faults)


def _is_limit(name: str) -> bool:
    return name.endswith("_timeout") or name.startswith("max_")


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:16] if value else ""


def _drops_a_language(now: str, before: str) -> bool:
    """As when the flag is forgotten. Nobody need have chosen the default, so it may go."""
    return not set(before.split("+")) <= {*now.split("+"), Options().ocr_lang}


def _covers(wide: str | None, narrow: str | None) -> bool:
    """Whether one page selection has every page of another."""
    ranges = sorted(parse_pages(wide or "1-"), key=lambda part: part.start)
    for wanted in parse_pages(narrow or "1-"):
        reach = wanted.start
        for part in ranges:
            if reach in part:
                reach = part.stop
        if reach < wanted.stop:
            return False
    return True
