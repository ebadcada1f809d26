"""An output at a glance, from its ledger alone."""

import shlex
from functools import partial

from pagebeam.lake.entries import Entry
from pagebeam.lake.ledger import Ledger
from pagebeam.lake.summary import OutputSummary
from pagebeam.records.diagnostics import Severity
from pagebeam.records.options import Options
from pagebeam.records.table_summary import SOUND
from pagebeam.sources.addresses import masked
from pagebeam.viewer.html import check_destination, save_page
from pagebeam.viewer.overview import Overview

RUNS = 10


def report(output: str, destination: str, options: Options, config: str | None = None) -> Overview:
    """Save the report as one HTML file. Its commands name the job file `config`, if there is one."""
    check_destination(destination)
    ledger = Ledger(output, options)
    overview = Overview(OutputSummary.of(ledger))
    for entry in ledger.entries():
        overview.add(entry)
    save_page(
        "report",
        destination,
        options,
        overview=overview,
        held=overview.held,
        failures=overview.causes(Severity.FATAL, Severity.ERROR),
        warnings=overview.causes(Severity.WARNING),
        sound=SOUND,
        runs=ledger.recent_runs(RUNS)[::-1],
        command=partial(inspect_command, config=config),
    )
    return overview


def inspect_command(entry: Entry, page_index: int | None = None, config: str | None = None) -> str:
    """The shell command that shows a document, or one page of it, read as the run read it."""
    used, default = entry.latest.options, Options()
    flags = {
        "--pages": used.pages if page_index is None else str(page_index + 1),
        "--ocr": used.ocr != default.ocr and used.ocr,
        "--ocr-engine": used.ocr_engine != default.ocr_engine and used.ocr_engine,
        "--ocr-lang": used.ocr_lang != default.ocr_lang and used.ocr_lang,
        "--config": config and masked(config),
    }
    words = [word for flag, value in flags.items() if value for word in (flag, value)]
    return " ".join(map(_quoted, ["pagebeam", "inspect", entry.uri, *words, "-o", "inspect.html"]))


def _quoted(word: str) -> str:
    """One word for a shell. Characters that cannot be seen would not survive copying, so they go as escapes."""
    if word.isprintable():
        return shlex.quote(word)
    plain = (char if char.isprintable() and char not in "'\\" else _escaped(char) for char in word)
    return f"$'{''.join(plain)}'"


def _escaped(char: str) -> str:
    return "".join(f"\\{byte:03o}" for byte in char.encode(errors="surrogateescape"))
