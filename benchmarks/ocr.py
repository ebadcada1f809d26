"""Measures OCR on the corpus that PAGEBEAM_CORPUS names: every figure of docs/ocr.md, or those that are named.

python -m benchmarks.ocr
python -m benchmarks.ocr cpu routing --every 4
"""

import unicodedata
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pypdfium2
import pytesseract

import pagebeam
from benchmarks.accuracy import PARTS, pdfs_of, scan, score
from benchmarks.measure import SUBJECT, best, cost
from benchmarks.subjects import PPOCR, cpu_seconds
from pagebeam.extraction.extractor import Extractor
from pagebeam.formats.markdown import page_markdown
from pagebeam.records.options import Options
from pagebeam.sources.source import source_at

BASELINE_DPI = 300
ENGINES = {"tesseract": {}, "ppocr": PPOCR}


def ours(pdf, *, keep_headers=False, **options):
    _, *pages, _ = pagebeam.extract(pdf, workers=1, **options)
    return "\n\n".join(page_markdown(page, keep_headers) for page in pages)


def engines(**options):
    return {name: partial(ours, **options, **engine) for name, engine in ENGINES.items()}


def pytesseract_defaults(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return "\n\n".join(pytesseract.image_to_string(page.render(BASELINE_DPI / 72).to_pil()) for page in document)


def compare(folder, parts, out, readers):
    """Give each PDF to each reader in turn, so that all meet the same load. Prints scores, and returns CPU seconds."""
    pdfs, seconds = pdfs_of(folder, "whole"), dict.fromkeys(readers, 0.0)
    for pdf in pdfs:
        for name, read in readers.items():
            before, text = cpu_seconds(), read(pdf)
            seconds[name] += cpu_seconds() - before
            (out / name).mkdir(parents=True, exist_ok=True)
            (out / name / f"{pdf.stem}.md").write_text(text, encoding="utf-8")
    for name in readers:
        print(f"{name}: {seconds[name] / len(pdfs):.3f} s of CPU a file")
        for part in parts:
            print(f"  {part}: {score(folder, part, out / name)}")
    return seconds


def scans(corpus, parts, out):
    compare(corpus / "scans", parts, out, engines(keep_headers=True))


def receipts(corpus, parts, out):
    compare(corpus / "receipts", parts, out, engines(keep_headers=True))


def cpu(corpus, parts, out):
    compare(corpus / "scans", parts, out, engines(keep_headers=True) | {"defaults": pytesseract_defaults})


def layout(corpus, parts, out):
    compare(corpus / "layout", parts, out, {"never": lambda pdf: ours(pdf, ocr="never"), "auto": ours})


def rendered(corpus, parts, out):
    def scanned(read, pdf):
        return read(scan(pdf, Path(images)))

    with TemporaryDirectory() as images:
        compare(corpus / "layout", parts, out, {name: partial(scanned, read) for name, read in engines().items()})


def japanese(corpus, _parts, _out):
    wrong, total = japanese_errors(corpus, **PPOCR)
    print(f"ppocr: {wrong / total:.2%} of {total} characters are wrong")


def japanese_errors(corpus, pages=None, **options):
    """Wrong characters, and all, on pages of the Japanese Debian Reference as images. Order and spaces are ignored."""

    def letters(pdf, **options):
        _, page, _ = pagebeam.extract(pdf, workers=1, **options)
        return Counter("".join(unicodedata.normalize("NFKC", "".join(span.text for span in page.spans)).split()))

    wrong = total = 0
    with TemporaryDirectory() as folder, pypdfium2.PdfDocument(corpus / "long/debian-reference.ja.pdf") as document:
        for index in range(30, len(document), 60)[:pages]:
            with pypdfium2.PdfDocument.new() as made:
                made.import_pages(document, [index])
                made.save(pdf := Path(folder, "page.pdf"))
            truth, read = letters(pdf, ocr="never"), letters(scan(pdf, Path(folder)), **options)
            wrong += max((truth - read).total(), (read - truth).total())
            total += truth.total()
    return wrong, total


def routing(corpus, _parts, _out):
    """The pages that go to the OCR step, and what deciding costs in a fresh process on the files that have none."""
    options = Options(workers=1)
    for name in ("speed", "layout"):
        extractor, total, routed, plain = Extractor(options), 0, 0, []
        for pdf in sorted((corpus / name).rglob("*.pdf")):
            document = extractor.open(source_at(str(pdf)))
            batches = map(extractor.read, document.unread())
            pages = [index + 1 for batch in batches for marked in batch.awaiting_ocr() for index in marked.pages]
            total, routed = total + document.total_pages, routed + len(pages)
            if pages:
                print(f"  {pdf.name}: {pages}")
            else:
                plain.append(pdf)
        auto, never = (
            best(lambda s=subject, p=plain: cost(*SUBJECT, s, "cold", *p).cpu) for subject in ("auto", "ndjson")
        )
        print(f"{name}: {routed} of {total} pages routed; on {len(plain)} other files auto/never is {auto / never:.2f}")


FIGURES = {figure.__name__: figure for figure in (scans, receipts, cpu, routing, layout, rendered, japanese)}


def thinned(corpus, every, folder):
    """A copy of the corpus, in links, with one file in `every`."""
    (folder / "tools").symlink_to(corpus.parent / "tools")
    for name in ("scans/pdfs", "receipts/pdfs", "layout/pdfs", "speed"):
        (folder / "corpus" / name).mkdir(parents=True)
        for pdf in sorted((corpus / name).glob("*.pdf"))[::every]:
            (folder / "corpus" / name / pdf.name).symlink_to(pdf)
    for name in ("scans/truth", "receipts/truth", "layout/truth", "long"):
        (folder / "corpus" / name).symlink_to(corpus / name)
    return folder / "corpus"


@click.command(help=__doc__)
@click.argument("figures", nargs=-1, type=click.Choice(list(FIGURES)))
@click.option("--corpus", envvar="PAGEBEAM_CORPUS", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--every", default=1, type=click.IntRange(1), help="Take only one file in this many.")
@click.option("--out", type=Path, default="out/ocr", help="Where the Markdown goes.")
def main(figures, corpus, every, out):
    with TemporaryDirectory() as folder:
        corpus = thinned(corpus.resolve(), every, Path(folder))
        for name in figures or [name for name in FIGURES if name != "scans"]:  # cpu scores the scans too.
            print(f"== {name}", flush=True)
            FIGURES[name](corpus, PARTS if every == 1 else ["whole"], out / name)


if __name__ == "__main__":
    main()
