"""`pagebeam inspect`."""

import sys

import click

from pagebeam.pipeline.flags import extraction_flags, named_source
from pagebeam.pipeline.terminal import print_diagnostics, say
from pagebeam.records.diagnostics import serious
from pagebeam.records.options import Options

EXAMPLES = """\b
Examples:
  pagebeam inspect paper.pdf -o paper.html
  pagebeam inspect gs://bucket/manual.pdf --pages 47-52 -o manual.html"""


@click.command("inspect", epilog=EXAMPLES)
@click.argument("uri")
@click.option("--output", "-o", required=True, metavar="FILE.html", help="The page to write.")
@extraction_flags
def command(uri: str, output: str, quiet: bool, options: Options) -> None:
    """Show a PDF's pages with what was found drawn on them.

    Writes one HTML file that needs no network. Without --pages it holds the first 200 pages.
    """
    from pagebeam.lake.wording import counted
    from pagebeam.sources.source import source_at
    from pagebeam.viewer.inspection import inspect

    inspection = inspect(named_source(uri), output, options)
    print_diagnostics(inspection.errors, quiet)
    if not inspection.is_saved:
        say(f"There is no page to show, so {source_at(output).uri} was left as it is")
    elif not quiet:
        further = f"; for the next ones, add --pages {inspection.further}" if inspection.further else ""
        say(f"Wrote {counted(inspection.pages, 'page')} to {source_at(output).uri}{further}")
    sys.exit(3 if serious(inspection.errors) else 0)
