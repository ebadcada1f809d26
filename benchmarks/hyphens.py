"""Scores the hyphens at line ends, in prose that TeX and LibreOffice hyphenate, against its source.

    apt-get install texlive-lang-german texlive-lang-french lmodern libreoffice-writer hyphen-{en-us,de,fr}
    apt-get install debian-faq{,-de,-fr} gimp-help-{en,de,fr} developers-reference{,-de,-fr} debian-reference-{en,de,fr}
    python -m benchmarks.hyphens tuned held-out

The lexicons were built from none of these texts. The tests typeset with ReportLab, which needs no other program.
"""

import re
import subprocess
from html import escape
from itertools import pairwise, product
from pathlib import Path
from statistics import fmean

import click
from lxml import html
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate

import pagebeam
from pagebeam.formats.registry import encode
from pagebeam.records.frames import Page
from pagebeam.records.options import Options
from pagebeam.text.lexicon import language_votes

# Below usr/share. English files may have no folder of their own.
TEXTS = {
    "tuned": ["doc/debian/FAQ/{folder}*.{language}.html", "gimp/2.0/help/{language}/gimp-co*.html"],
    "held-out": ["developers-reference/{folder}[bnpr]*.html", "debian-reference/ch0[1-6].{language}.html"],
}
LANGUAGES = {"en": ("english", "US"), "de": ("ngerman", "DE"), "fr": ("french", "FR")}
MAX_CHARS = 120_000  # Of each text.
CONTEXT = 15  # Letters on each side of a hyphen, by which its place is found.
PROSE = re.compile(r"[a-zA-Z0-9À-ÿœ ,.;:!?()'’-]{150,}")
TEX = r"""\documentclass[a4paper,twocolumn,11pt]{article}
\usepackage[T1]{fontenc}\usepackage{lmodern}\usepackage[%s,shorthands=off]{babel}\sloppy
\begin{document}
%s
\end{document}"""
FLAT_ODT = """<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"
 office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="P" style:family="paragraph">
<style:paragraph-properties fo:text-align="justify" fo:margin-right="7cm" fo:margin-bottom="3mm"/>
<style:text-properties fo:font-size="10pt" fo:language="%s" fo:country="%s" fo:hyphenate="true"
 fo:hyphenation-remain-char-count="2" fo:hyphenation-push-char-count="2"/>
</style:style></office:styles><office:body><office:text>%s</office:text></office:body></office:document>"""


def prose(root: Path, pattern: str, language: str) -> list[str]:
    """The paragraphs that are in the language, and need no escapes in TeX."""
    found: list[str] = []
    pattern = pattern.format(language=language, folder="" if language == "en" else f"{language}/")
    for file in sorted((root / "usr/share").glob(pattern)):
        for element in html.fromstring(file.read_bytes()).iter("p"):
            text = " ".join(re.sub('["“”„«»]', "", element.text_content()).split())
            votes = language_votes(text.lower().split())
            is_prose = PROSE.fullmatch(text) and "--" not in text and max(votes, key=votes.get, default="") == language
            if is_prose and sum(map(len, found)) < MAX_CHARS:
                found.append(text)
    return found


def typeset(paragraphs: list[str], language: str, program: str, pdf: Path) -> None:
    babel, country = LANGUAGES[language]
    if program == "ReportLab":
        style = ParagraphStyle("P", spaceAfter=8, hyphenationLang=f"{language}_{country}", embeddedHyphenation=1)
        SimpleDocTemplate(str(pdf), rightMargin=300).build([Paragraph(text, style) for text in paragraphs])
        return
    if program == "TeX":
        source, text = pdf.with_suffix(".tex"), TEX % (babel, "\n\n".join(paragraphs))
        command = ["pdflatex", "-interaction=batchmode"]
    else:
        body = "".join(f'<text:p text:style-name="P">{escape(text)}</text:p>' for text in paragraphs)
        source, text = pdf.with_suffix(".fodt"), FLAT_ODT % (language, country, body)
        profile = (pdf.parent / "profile").resolve().as_uri()
        command = ["soffice", f"-env:UserInstallation={profile}", "--headless", "--convert-to", "pdf"]
    source.write_text(text, encoding="utf-8")
    subprocess.run([*command, source.name], cwd=pdf.parent, check=True, capture_output=True)


def gaps(text: str, places: list[tuple[str, str]]) -> list[str | None]:
    """What stands in the text between each pair of runs of letters, or None if they are not there in a row."""
    positions = [at for at, char in enumerate(text) if char.isalpha()]
    letters, cursor, found = "".join(filter(str.isalpha, text)), 0, []
    for before, after in places:
        at = letters.find(before + after, cursor, cursor + 20_000)
        cursor, split = max(at, cursor), at + len(before)
        found.append(None if at < 0 else text[positions[split - 1] + 1 : positions[split]])
    return found


def judged(pdf: Path, source: str) -> list[tuple[str, str, str | None]]:
    """For each hyphen between letters at a line's end: its place, what the source has there, and what Pagebeam has."""
    frames = list(pagebeam.extract(pdf, ocr="never", workers=1))
    spans = [span for page in frames if isinstance(page, Page) for span in page.spans if not span.text.isdigit()]
    places = [
        ("".join(filter(str.isalpha, line.text))[-CONTEXT:], "".join(filter(str.isalpha, following.text))[:CONTEXT])
        for line, following in pairwise(spans)
        if line.text[-1] == "-" and line.text[-2:-1].isalpha() and following.text[0].isalpha()
    ]
    text = b"".join(encode(frames, "text", Options())).decode()
    results = zip(places, gaps(source, places), gaps(text, places), strict=True)
    return [("|".join(place), truth, found) for place, truth, found in results if truth is not None]


def shares_right(results: list[tuple[str, str, str | None]]) -> dict[str, tuple[float, int]]:
    """The share that is right and the count, of all hyphens and of compounds' own."""
    groups = {"all": results, "compounds": [result for result in results if result[1]]}
    return {name: (fmean(truth == found for _, truth, found in group), len(group)) for name, group in groups.items()}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, required=True, type=click.Choice(list(TEXTS)))
@click.option("--root", type=Path, default="/", help="Where the packages with the texts are unpacked.")
@click.option("--out", type=Path, default="out/hyphens", help="Where the PDFs are made, and kept for the next run.")
@click.option("--show", is_flag=True, help="List the mistakes.")
def main(parts: list[str], root: Path, out: Path, show: bool) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for part, language, program in product(parts, LANGUAGES, ("TeX", "LibreOffice")):
        results = []
        for number, pattern in enumerate(TEXTS[part]):
            paragraphs, pdf = prose(root, pattern, language), out / f"{part}-{number}-{language}-{program}.pdf"
            if not pdf.exists():
                typeset(paragraphs, language, program, pdf)
            results += judged(pdf, "\n".join(paragraphs))
        for place, truth, found in results:
            if show and found != truth:
                print(f"  {place}: {found!r} for {truth!r}")
        scores = [f"{name} {share:.2%} of {count}" for name, (share, count) in shares_right(results).items()]
        print(part, language, program, *scores)


if __name__ == "__main__":
    main()
