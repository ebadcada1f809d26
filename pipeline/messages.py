"""What a run says when it ends, and its exit code."""

import shlex
from collections.abc import Iterator

from pagebeam.lake.runs import MOST_NOTES, Reason, Run, Tally
from pagebeam.lake.wording import by_code, counted, listed
from pagebeam.records.diagnostics import JobError, UsageError

VERDICTS = {
    Reason.NEW: "new",
    Reason.CHANGED: "changed",
    Reason.OPTIONS: "with other options",
    Reason.RETRY: "to try again",
    Reason.MISSING: "missing from the output",
    Reason.FORCED: "forced",
    Reason.VANISHED: "to remove",
    Reason.ADOPTED: "to pass to another input",
}


def summarise(run: Run, output: str) -> Iterator[str]:
    tally = run.tally
    if tally.tried:
        by_ocr = f" ({tally.ocr_pages:,} by OCR)" if tally.ocr_pages else ""
        rate = f"{tally.pages / run.seconds:,.{0 if tally.pages > 10 * run.seconds else 1}f} pages a second"
        size = f"{counted(tally.tried, 'document')}, {counted(tally.pages, 'page')}"
        yield f"{size}{by_ocr} in {run.seconds:.1f} s: {rate}"
        yield f"  {listed(ok=tally.ok, partial=tally.partial, failed=tally.failed)}"
        if tally.warnings:
            yield f"  Documents with warnings: {by_code(tally.warnings)}"
    elif not tally.removed:
        yield "Nothing new"
    done = listed(
        added=tally.added, replaced=tally.replaced, removed=tally.removed, stale=tally.stale, unchanged=tally.unchanged
    )
    yield f"  {output}: {done or 'no document changed'}"
    if again := tally.planned.get(Reason.OPTIONS):
        yield f"  {counted(again, 'document')} extracted again for a new format or other options"
    if missing := tally.planned.get(Reason.MISSING):
        yield f"  {counted(missing, 'document')} extracted again for a file that was gone from the output"
    yield from remarks(tally)


def summarise_plan(tally: Tally) -> Iterator[str]:
    counts = {VERDICTS[reason]: tally.planned.get(reason, 0) for reason in Reason}
    yield f"Dry run, nothing written: {listed(**counts, unchanged=tally.unchanged)}"
    yield from remarks(tally)


def remarks(tally: Tally) -> Iterator[str]:
    if tally.skipped_files:
        yield f"  {counted(tally.skipped_files, 'file')} in folders skipped for not ending in .pdf"
    if tally.skipped_links:
        yield f"  {skipped_links(tally)}"
    if tally.passed_over:
        yield f"  {passed_over(tally)}"
    if tally.repeated_rows:
        yield f"  {counted(tally.repeated_rows, 'manifest row')} overridden by a later one for the same file"
    if tally.waiting:
        yield f"  {counted(tally.waiting, 'document')} not ok earlier, and not tried again: see `pagebeam status`"
    yield from problems(tally)


def skipped_links(tally: Tally) -> str:
    return f"{counted(tally.skipped_links, 'link')} in tar archives not followed"


def problems(tally: Tally) -> Iterator[str]:
    """What needs a user's attention, even with --quiet."""
    for root in tally.unmatched:
        yield f"Warning: {root} matched no file"
    for problem in tally.incomplete:
        yield f"Warning: a listing is incomplete, so what it may have missed is not pruned: {problem}"
    for amount in tally.refused_prunes:
        yield f"Refused to prune {amount}: so many are more often unmounted, or cut from a manifest, than deleted"
        yield "  If they are really gone, run once with --prune --allow-mass-removal"
    for cache in tally.uncleaned_caches:
        yield f"Warning: the pages of removed or replaced documents could not be deleted from the cache {cache}"
    if tally.stale:
        yield f"Warning: {counted(tally.stale, 'stale document')} kept the earlier rows, as the new reading was worse"
    if tally.unanswered:
        yield f"Warning: {counted(tally.unanswered, 'document')} left unchecked, as a host was busy or silent"
    for root in tally.moved:
        yield f"Warning: some new documents have the names and sizes of ones that came from {root}"
        yield f"  If that input has moved, the output has them twice until a run has --forget {shlex.quote(root)}"
    if tally.lacking:
        yield f"Warning: some format lacks {counted(tally.lacking, 'document')} that these inputs do not name"
    for code, fault in sorted(tally.faults.items(), key=lambda item: -item[1].documents):
        error = fault.error
        others = f" and {fault.documents - 1:,} more" if fault.documents > 1 else ""
        yield f"{code}: {fault.uri}{others}"
        yield f"  {'' if error.page_index is None else f'page {error.page_index + 1}: '}{error.message}"
        if error.hint:
            yield f"  {error.hint}"


def require_a_match(tally: Tally) -> None:
    if tally.listed or not (tally.unmatched or tally.incomplete):  # With neither, the job had no input but --forget.
        return
    if tally.incomplete:
        raise JobError(f"Nothing could be listed: {'; '.join(tally.incomplete)}")
    skipped = f"; {counted(tally.skipped_files, 'file')} skipped for not ending in .pdf"
    containers = f". {passed_over(tally)}" if tally.passed_over else ""
    containers += f". {skipped_links(tally)}" if tally.skipped_links else ""
    raise UsageError(f"No PDF in {', '.join(tally.unmatched)}{skipped if tally.skipped_files else ''}{containers}")


def passed_over(tally: Tally) -> str:
    names = ", ".join(tally.passed_over) + (", ..." if len(tally.passed_over) >= MOST_NOTES else "")
    return f"A container is opened only if it is named or matched by a glob, and is not inside another: {names}"


def exit_code(tally: Tally, max_failed: float) -> int:
    too_many = tally.tried and (tally.partial + tally.failed) / tally.tried > max_failed
    return 3 if too_many or tally.incomplete or tally.refused_prunes else 0
