"""`pagebeam compact`."""

from typing import Any

import click

from pagebeam.lake.compaction import compact
from pagebeam.lake.wording import counted
from pagebeam.pipeline.config import Job
from pagebeam.pipeline.flags import flags_for
from pagebeam.pipeline.process import stop_on_signals
from pagebeam.pipeline.terminal import say

DEFAULT_RETENTION_HOURS = 168  # A longer one must be a property of the table, or its log forgets when a file left.
EXAMPLES = """\b
Examples:
  pagebeam compact lake
  pagebeam compact s3://lake/pdfs --file-mb 256
  pagebeam compact lake --retain-hours 0    # Erase removed documents from the Delta tables' history."""


@click.command("compact", epilog=EXAMPLES)
@click.argument("output")
@click.option("--config", help="A YAML job file to take storage options and the file size from.")
@click.option(
    "--retain-hours",
    type=click.IntRange(0, DEFAULT_RETENTION_HOURS),
    metavar="HOURS",
    help="Keep the replaced files of Delta tables this long, in place of each table's own retention.",
)
@click.option("--quiet", "-q", is_flag=True, help="Print errors only.")
@flags_for(Job, skip=set(Job.__struct_fields__) - {"file_mb", "workers"})
def command(output: str, config: str | None, retain_hours: int | None, quiet: bool, **flags: Any) -> None:
    """Merge an output's small files, and vacuum its Delta tables. No document changes."""
    stop_on_signals()
    done = compact(output, Job.without_addresses(config, **flags), retain_hours)
    merged = f"Merged {done.merged:,} small files of each table into {counted(done.into, 'file')}"
    if not quiet:
        say(merged if done.merged else "No small files to merge")
        if done.vacuumed:
            say(f"Deleted {counted(done.vacuumed, 'replaced file')} of the Delta tables")
