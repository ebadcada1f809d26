"""`pagebeam status`."""

from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse

import click
import msgspec

from pagebeam.formats.registry import DATASETS
from pagebeam.lake import delta
from pagebeam.lake.ledger import TABLES, Ledger
from pagebeam.lake.summary import OutputSummary, Problem
from pagebeam.lake.wording import by_code, counted, listed
from pagebeam.pipeline.config import Job
from pagebeam.pipeline.terminal import printable

MAX_PROBLEMS_SHOWN = 20  # --json lists them all.
MAX_INPUTS_SHOWN = 5
EXAMPLES = """\b
Examples:
  pagebeam status lake
  pagebeam status s3://lake/pdfs --json | jq -r '.problems[].uri'"""


class StatusReport(OutputSummary):
    """An output's summary, with its inputs and each document or file that needs attention."""

    inputs: dict[str, int] = {}  # How many documents came from each input or manifest.
    problems: list[Problem] = []
    missing_files: list[str] = []  # The ledger has them, and the output does not.
    unrecoverable: int = 0  # Stale documents that lack a file. No run can write it while their source is unreadable.
    unknown_files: list[str] = []  # Among the tables' files, but not in the ledger.


@click.command("status", epilog=EXAMPLES)
@click.argument("output")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, with every problem.")
@click.option("--config", help="A YAML job file to take storage options from.")
def command(output: str, as_json: bool, config: str | None) -> None:
    """Say what an output holds, what failed and why."""
    status = _examine(Ledger(output, Job.without_addresses(config)))
    if as_json:
        click.echo(msgspec.json.encode(status))
        return
    for line in _describe(status):
        click.echo(printable(line))


def _examine(ledger: Ledger) -> StatusReport:
    status, store = StatusReport.of(ledger), ledger.store
    shared: set[str] = set()
    files_of_stale: list[list[str]] = []
    for entry in ledger.entries():
        status.add(entry)
        status.inputs[entry.root] = status.inputs.get(entry.root, 0) + 1
        status.problems += filter(None, [Problem.of(entry)])
        status.missing_files += filterfalse(store.exists_cached, entry.own_files)
        shared.update(entry.shared_files)
        files_of_stale += [entry.files] if entry.stale else []
    status.problems.sort(key=lambda problem: problem.uri)
    found = {name for table in TABLES for name in store.sizes(table) if name.endswith(f".{DATASETS[table].suffix}")}
    status.missing_files = [] if status.unfinished_commit else sorted({*status.missing_files} | shared - found)
    missing = set(status.missing_files)
    status.unrecoverable = sum(not missing.isdisjoint(files) for files in files_of_stale)
    unknown = filterfalse(delta.is_data_file, found - shared)  # A Delta reader sees only the files that the log names.
    status.unknown_files = [] if status.unfinished_commit else sorted(unknown)
    return status


def _describe(held: StatusReport) -> Iterator[str]:
    size = f"{counted(held.documents, 'document')}, {counted(held.pages, 'page')}"
    yield f"{held.output}: {size}, as {', '.join(held.formats) or 'nothing yet'}"
    if held.documents:
        yield f"  {listed(ok=held.ok, partial=held.partial, failed=held.failed, stale=held.stale)}"
    for root, documents in Counter(held.inputs).most_common(MAX_INPUTS_SHOWN):
        yield f"  {documents:,} from {root}"
    if len(held.inputs) > MAX_INPUTS_SHOWN:
        yield f"  and {counted(len(held.inputs) - MAX_INPUTS_SHOWN, 'other input')}"
    if held.lacking_a_format:
        yield f"  {counted(held.lacking_a_format, 'document')} not yet in every format"
    if run := held.last_run:
        tally = run.tally
        done = listed(added=tally.added, replaced=tally.replaced, removed=tally.removed, failed=tally.failed)
        ending = "" if run.finished else ", not finished"
        yield f"Last run: {run.started:%Y-%m-%d %H:%M:%S} UTC, {run.seconds:.1f} s{ending}: {done or 'no change'}"
    if held.unfinished_commit:
        yield "A commit is being put in place, or was interrupted; the next run finishes it."
    if names := held.missing_files:
        outlook = "the next run of their inputs writes the documents again"
        if held.unrecoverable:
            outlook += f", but for {held.unrecoverable:,} stale, whose sources must first be readable again"
        yield f"Missing: {counted(len(names), 'file')}, such as {names[0]}; {outlook}"
    if names := held.unknown_files:
        yield f"Not in the ledger: {counted(len(names), 'file')}, such as {names[0]}; a glob may see documents twice"
    if held.warnings:
        yield f"Warnings: {by_code(held.warnings)}"
    if codes := Counter(error.code for problem in held.problems for error in problem.errors):
        yield f"Errors: {by_code(codes)}"
    for problem in held.problems[:MAX_PROBLEMS_SHOWN]:
        outlook = "the next run tries again" if problem.will_retry else "waits for a change or --retry-failed"
        yield f"{'stale' if problem.stale else problem.status}: {problem.uri} ({outlook})"
        for error in problem.errors:
            yield f"  {error.code}: {error.message}{f' ({error.hint})' if error.hint else ''}"
    if len(held.problems) > MAX_PROBLEMS_SHOWN:
        yield f"and {len(held.problems) - MAX_PROBLEMS_SHOWN:,} more, which --json lists"
