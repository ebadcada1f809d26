"""Fills a template, with its style and script inside it, and saves the page."""

from base64 import b64encode
from contextlib import closing
from hashlib import sha256
from importlib.resources import files

import jinja2
from markupsafe import Markup

from pagebeam.formats.files import OutputFile
from pagebeam.lake.wording import counted
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import checked_address, masked


def check_destination(uri: str) -> None:
    """Refuse a name that a browser would not open, which also keeps a slip from overwriting a PDF."""
    if not checked_address(uri).lower().endswith((".html", ".htm")):
        raise UsageError(f"{masked(uri)}: the page's name must end in .html")


def save_page(name: str, destination: str, options: Options, /, **values: object) -> None:
    """Write the template of this name. Every value is escaped, and the page may load and run nothing else."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": "{:,}".format, "percent": _percent, "duration": _duration, "counted": counted}
    folder = files(__package__)
    style = "".join((folder / f"{part}.css").read_text("utf-8") for part in ("base", name))
    script = "".join((folder / f"{part}.js").read_text("utf-8") for part in ("base", name))
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    pieces = templates.get_template(f"{name}.html").generate(
        style=Markup(style), script=Markup(script), script_hash=script_hash, **values
    )
    with closing(OutputFile(destination, options)) as file:
        for piece in pieces:
            file.write(piece.encode(errors="replace"))


def _percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _duration(seconds: float) -> str:
    for size, unit in (3600, "h"), (60, "min"), (1, "s"):
        if seconds >= size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"
