"""What both pages' tests share: the command line, and a PDF that is made of markup."""

from html import escape

from click.testing import CliRunner
from reportlab.platypus import Paragraph, Table

from pagebeam.pipeline.cli import main
from samples.make import BODY, typeset

SCRIPT = "<script>alert(1)</script>"
MARKUP_NAME = "<script>alert(2)\"'><img src=x onerror=alert(3)>.pdf"


def pagebeam(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def inspected(pdf, folder, *flags, exit_code=0):
    result = pagebeam("inspect", pdf, "-o", folder / "page.html", "--workers", 1, *flags)
    assert (result.exit_code, result.stdout) == (exit_code, "")
    return folder / "page.html"


def markup_pdf():
    table = Table(
        [["Tag", "Use"], [SCRIPT, "</table>"], ["<b>", "bold"]], style=[("GRID", (0, 0), (-1, -1), 1, "black")]
    )
    return typeset([Paragraph(escape(SCRIPT), BODY), table], f"</title>{SCRIPT}")
