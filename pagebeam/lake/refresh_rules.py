"""When a source is extracted again, and when the result replaces what the output holds."""

import hashlib
from functools import cached_property

import msgspec

from pagebeam.extraction.document import Document
from pagebeam.extraction.faults import SOURCE_FAULTS
from pagebeam.lake.entries import Entry, Outcome, Settings
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.runs import Reason
from pagebeam.ocr.engines import installed_version
from pagebeam.records.diagnostics import Code, Diagnostic, Severity, UsageError, serious
from pagebeam.records.document import Status
from pagebeam.records.options import OcrMode, Options
from pagebeam.records.selection import parse_pages
from pagebeam.sources.probe import probe
from pagebeam.sources.source import Source, source_at

MOST_RETRIES = 5
OCR_REACH = [OcrMode.NEVER, OcrMode.AUTO, OcrMode.ALWAYS]

# What a user can supply or change to cure an error.
REMEDIES = {
    Code.PASSWORD_REQUIRED: "passwords",
    Code.OCR_UNAVAILABLE: "tesseract",
    Code.OCR_FAILED: "limits",
    Code.PAGE_TIMEOUT: "limits",
    Code.DOCUMENT_TIMEOUT: "limits",
    Code.REMOTE_FETCH_INTERRUPTED: "limits",
    Code.LIMIT_EXCEEDED: "limits",
}
# Errors that one cheap request shows to have passed, so every run asks.
ACCESS_FAULTS = SOURCE_FAULTS - {Code.SOURCE_CHANGED, Code.REMOTE_REDIRECT_REFUSED}
# Errors that may pass by themselves.
PASSING = (REMEDIES.keys() - {Code.LIMIT_EXCEEDED}) | ACCESS_FAULTS | {Code.SOURCE_CHANGED, Code.WORKER_KILLED}
# What a file shows when it is only partly there, as while it is being copied.
DAMAGE = {Code.DOCUMENT_CORRUPT, Code.PAGE_CORRUPT, Code.XREF_REPAIRED}


def settings_of(options: LakeOptions) -> Settings:
    has_chunks = "chunks" in options.formats
    return Settings(
        pages=options.pages,
        ocr=options.ocr,
        ocr_lang=options.ocr_lang,
        ocr_engine=options.ocr_engine,
        keep_headers=options.keep_headers,
        attachment_data=options.attachment_data,
        chunk_chars=options.chunk_chars if has_chunks else None,
        chunk_tokens=options.chunk_tokens if has_chunks else 0,
        chunk_tokenizer=options.chunk_tokenizer if has_chunks and options.chunk_tokens else None,
        chunk_overlap=options.chunk_overlap if has_chunks else 0,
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
        """Why a source that the ledger knows must be extracted again, if it must. `lost`: it lacks a file.

        Raises a UsageError if that would replace its rows with less.
        """
        reason = self._reason(source, entry, lost)
        if reason and entry.status is not Status.FAILED:
            self.refuse_narrowing(entry.options, entry.uri)
            if entry.edits and not source.edits and not self.options.force:
                raise UsageError(
                    f"{entry.uri} was written through map_pages, and this run would write it without that step. "
                    "Run that pipeline instead, use another output, or add --force"
                )
        return reason

    def must_ask(self, source: Source, entry: Entry) -> bool:
        """Whether a source that has no `reason` may yet get one from a request to its host."""
        return source.version is None or awaits_access(entry.latest)

    def root_after(self, source: Source, entry: Entry) -> str:
        """The input of a document that keeps its rows. A forgotten input is never listed again, so cannot prune it."""
        return source.root if entry.root in self.options.forget else entry.root

    def outcome(self, document: Document, previous: Entry | None) -> Outcome:
        """What this run asked of a source, and how it went."""
        source, errors = document.source, document.errors
        faults = serious(errors)
        remedies = {REMEDIES[error.code] for error in faults if error.code in REMEDIES}
        outcome = Outcome(
            version=source.version,
            size=source.size,
            columns=_digest(source.extra),
            edits=source.edits,
            options=self.settings,
            status=document.status,
            errors=_worst_of_each_code(errors),
            error_count=len(faults),
            retries=0,
            lacked={remedy: self._state_of(remedy) for remedy in sorted(remedies)},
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
        if has_good_pages and _is_cut_short(document, new, old) and not self.options.force:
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

    def _reason(self, source: Source, entry: Entry, lost: bool) -> Reason | None:
        latest, settings = entry.latest, self.settings
        if "ocr_lang" not in self.options.given and latest.options.ocr_lang != settings.ocr_lang:
            settings = msgspec.structs.replace(settings, ocr_lang=latest.options.ocr_lang)  # Inputs may differ in it.
        if self.options.force:
            return Reason.FORCED
        if (
            source.version not in (None, latest.version)
            or (source.version is not None and source.size not in (None, latest.size))
            or (has_columns(source) and _digest(source.extra) != latest.columns)
            or source.edits not in ("", latest.edits)
        ):
            return Reason.CHANGED
        if latest.options != settings:
            return Reason.OPTIONS
        if lost and not entry.stale:
            return Reason.MISSING
        return Reason.RETRY if latest.status is not Status.OK and self._is_due(latest) else None

    def _is_due(self, latest: Outcome) -> bool:
        return (
            self.options.retry_failed
            or will_retry(latest)
            or any(state != self._state_of(remedy) for remedy, state in latest.lacked.items())
        )

    def _state_of(self, remedy: str) -> str:
        """A text that changes when the remedy does, and gives no secret away."""
        options = self.options
        if remedy == "tesseract":
            return self._tesseract
        if remedy == "passwords":
            return self._passwords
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


def awaits_access(latest: Outcome) -> bool:
    """Whether it failed because its source could not be reached or read."""
    return any(error.code in ACCESS_FAULTS for error in serious(latest.errors))


def has_columns(source: Source) -> bool:
    """Whether the source says what its manifest columns are. One that was found in a folder does not."""
    return bool(source.row or source.extra)


def same_request(one: Outcome, other: Outcome) -> bool:
    """Whether both read the same version with the same options."""
    return all(
        getattr(one, name) == getattr(other, name) for name in ("version", "size", "columns", "options", "edits")
    )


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


def _is_cut_short(document: Document, new: Outcome, old: Entry) -> bool:
    """Whether a new version looks half copied: it is damaged where the old was whole, or damaged and shorter."""
    if (new.version, new.size) == (old.version, old.size) or DAMAGE.isdisjoint(error.code for error in new.errors):
        return False
    has_gaps, had_gaps = (any(error.code in DAMAGE for error in serious(each.errors)) for each in (new, old))
    return has_gaps > had_gaps or document.page_count - new.error_count < old.page_count - old.error_count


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
