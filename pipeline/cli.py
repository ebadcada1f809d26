"""The `pagebeam` command: it finds the subcommand, and turns errors into messages and exit codes."""

import os
import signal
import sys
from importlib import import_module

import click

from pagebeam.pipeline.terminal import say
from pagebeam.pool.resources import exhausted_resource
from pagebeam.records.diagnostics import JobError, UsageError
from pagebeam.version import __version__

COMMANDS = ["run", "extract", "status", "compact", "inspect", "report", "schema"]
EXAMPLES = """\b
Examples:
  pagebeam extract report.pdf --format markdown --pages 1-3
  pagebeam run pdfs/ -o lake --format parquet
  pagebeam inspect report.pdf -o report.html

\b
Exit codes:
  0  every document is ok
  1  the job itself failed
  2  a wrong call or config, or no input matched
  3  some document is partial or failed"""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"pagebeam.pipeline.commands.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        if sys.getfilesystemencoding() == "ascii":  # Names with accents could not be opened.
            os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONUTF8": "1"})
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it once more at exit.
            sys.exit(128 + signal.SIGPIPE)
        except Exception as error:
            if not ((shortage := exhausted_resource(error)) or isinstance(error, UsageError | JobError | OSError)):
                raise
            say(f"Error: {shortage or error}")
            sys.exit(2 if isinstance(error, UsageError) else 1)


@click.group(cls=_Commands, epilog=EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pagebeam", message="%(prog)s %(version)s")
def main() -> None:
    """Turn PDFs into text, tables and data-lake files."""
