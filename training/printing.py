"""Prints invented documents with Chromium, LibreOffice and LaTeX, each with its truth beside it."""

import base64
import json
import re
import shutil
import subprocess
from hashlib import sha256
from html import escape
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from training.invented import LATIN, LOCALES, SIDES, Invention
from training.latex import as_latex

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
OFFLINE = ["--disable-background-networking", "--disable-component-update"]
SOURCES = ("invented.py", "latex.py", "printing.py")
BATCH = 100  # LibreOffice ignores the files past about 250 on its command line.


def print_inventions(folder: Path) -> None:
    """Make `SEED.pdf` and `SEED.json` for each seed, unless this same code has made them."""
    done = folder / sha256(b"".join(Path(__file__).with_name(name).read_bytes() for name in SOURCES)).hexdigest()
    if done.exists():
        return
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for printer, seeds, locales in PRINTERS:
        inventions = {folder / str(seed): Invention(seed, locales) for seed in seeds}
        printer(inventions)
        for path, invention in inventions.items():
            truth = {"texts": invention.texts, "running": list(invention.running.values())}
            path.with_suffix(".json").write_text(json.dumps(truth), encoding="utf-8")
    done.touch()


def with_chromium(inventions: dict[Path, Invention]) -> None:
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET + OFFLINE).new_page()
        for path, invention in inventions.items():
            tab.set_content(_html(invention, invention.margins, _margin_boxes(invention)))
            tab.pdf(path=f"{path}.pdf", prefer_css_page_size=True, print_background=True, page_ranges="1-3")


def with_libreoffice(inventions: dict[Path, Invention]) -> None:
    for path, invention in inventions.items():
        path.with_suffix(".html").write_text(_for_writer(invention), encoding="utf-8")
    pages = [f"{path.name}.html" for path in inventions]
    folder = next(iter(inventions)).parent.resolve()
    export = 'pdf:writer_pdf_Export:{"PageRange":{"type":"string","value":"1-3"}}'
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--infilter=HTML (StarWriter)"]
    for start in range(0, len(pages), BATCH):
        batch = pages[start : start + BATCH]
        subprocess.run([*command, "--convert-to", export, *batch], cwd=folder, check=True, capture_output=True)


def with_latex(inventions: dict[Path, Invention]) -> None:
    for path, invention in inventions.items():
        path.with_suffix(".tex").write_text(as_latex(invention), encoding="utf-8")
        subprocess.run(["pdflatex", "-halt-on-error", path.name], cwd=path.parent, check=True, capture_output=True)


def _html(invention: Invention, margins: list[float], boxes: str = "", running: str = "") -> str:
    (width, height), (top, bottom), side = invention.paper, margins, invention.side_margin
    page = f"@page {{size: {width}pt {height}pt; margin: {top}pt {side}pt {bottom}pt {side}pt; {boxes}}}"
    first = f"@page :first {{counter-set: page {invention.first_number}}}" if boxes else ""
    return f"<meta charset=utf-8><style>{page}{first}{invention.css}</style><body>{running}{invention.html}"


def _margin_boxes(invention: Invention) -> str:
    looks = invention.one("", "", "", "border-{inside}: 1px solid;")
    looks += invention.one("", f"vertical-align: {{inside}}; margin-{{inside}}: {invention.dice.uniform(6, 30)}pt;")
    css = ""
    for (edge, side), text in invention.running.items():
        content = text.replace("#", '" counter(page) "').replace("@", '" counter(pages) "').replace("\n", r"\A ")
        placed = looks.format(inside="top" if edge == "bottom" else "bottom")
        css += f'@{edge}-{side} {{content: "{content}"; white-space: pre; {invention.running_style}{placed}}}'
    return css


def _for_writer(invention: Invention) -> str:
    """Writer knows no ems and no SVG, and puts its headers within the page's margins."""
    running, margins = "", invention.margins.copy()
    for at, (edge, name) in enumerate((("top", "header"), ("bottom", "footer"))):
        looks = f"{invention.running_style} margin: 0; text-indent: 0;"
        looks += f"border-{'top' if at else 'bottom'}: 0.5pt solid #000; padding: 2pt;" if invention.chance(0.3) else ""
        lines = [
            f'<p style="{looks} text-align: {side}">{escape(line, quote=False)}</p>'
            for side in SIDES
            for line in invention.running.get((edge, side), "").splitlines()
        ]
        if lines:
            margins[at] = invention.one(20, 28, 36, 36, 50)
            fields = "".join(lines).replace("@", "<sdfield type=DOCSTAT subtype=PAGE format=ARABIC>1</sdfield>")
            fields = re.sub(
                r"(?<!color: )(?<!solid )#", "<sdfield type=PAGE subtype=RANDOM format=ARABIC>1</sdfield>", fields
            )
            running += f'<div title="{name}">{fields}</div>'
    Image.new("L", (3, 2), 150).save(png := BytesIO(), "png")
    picture = f"<img width=300 height=190 src='data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}'>"
    html = re.sub(r"<svg.*?</svg>", f"<p>{picture}</p>", _html(invention, margins, running=running))
    html = re.sub(r"([\d.]+)r?em\b", lambda ems: f"{float(ems[1]) * invention.size:.1f}pt", html)
    html = html.replace("figcaption {", "p.caption {").replace("<figcaption>", "<p class=caption>")
    html = html.replace("aside {", "div.notes {").replace("<aside>", "<div class=notes>")
    html = html.replace("</figcaption>", "</p>").replace("</aside>", "</div>")
    html = html.replace("<table>", f"<table width=100% cellspacing=0 cellpadding=3 border={invention.one(0, 1, 1)}>")
    return html.replace("break-before: page", "page-break-before: always")


PRINTERS = (
    (with_chromium, range(300), LOCALES),
    (with_libreoffice, range(300, 700), LOCALES),
    (with_latex, range(700, 780), LATIN),
)
