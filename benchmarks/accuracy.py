"""Scores Pagebeam's Markdown against the ground truth of the corpus that PAGEBEAM_CORPUS names.

python -m benchmarks.accuracy layout tables documents
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pypdfium2

import pagebeam
from pagebeam.formats.registry import encode
from pagebeam.records.options import Options

PARTS = ("tuned", "held-out", "whole")
SCAN_DPI = 200


def pdfs_of(folder: Path, part: str) -> list[Path]:
    """A set's PDFs. Every third is held out: rules are tuned on the others only."""
    pdfs = sorted((folder / "pdfs").glob("*.pdf"))
    return [pdf for index, pdf in enumerate(pdfs) if part in ("whole", "held-out" if index % 3 == 2 else "tuned")]


def scan(pdf: Path, folder: Path) -> Path:
    """Make a copy of the PDF that holds only images of its pages."""
    with pypdfium2.PdfDocument(pdf) as document:
        first, *rest = [page.render(scale=SCAN_DPI / 72, grayscale=True).to_pil() for page in document]
        first.save(folder / pdf.name, resolution=SCAN_DPI, quality=90, save_all=True, append_images=rest)
    return folder / pdf.name


def write_markdown(pdfs: list[Path], out: Path, *, ocr: str = "never", scanned: bool = False) -> None:
    """Extract each PDF into `out`."""
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scans:
        for pdf in pdfs:
            frames = pagebeam.extract(scan(pdf, Path(scans)) if scanned else pdf, ocr=ocr, workers=1)
            (out / f"{pdf.stem}.md").write_bytes(b"".join(encode(frames, "markdown", Options())))


def score(folder: Path, part: str, markdown: Path, worst: int = 0) -> dict[str, float]:
    """Run the corpus's scorer on one part of a set, and print that many of its worst documents."""
    with TemporaryDirectory() as subset:
        Path(subset, "truth").symlink_to((folder / "truth").resolve())
        Path(subset, "pdfs").mkdir()
        for pdf in pdfs_of(folder, part):
            Path(subset, "pdfs", pdf.name).symlink_to(pdf.resolve())
        scorer = folder.parent.parent / "tools" / "score.py"
        command = [sys.executable, scorer, subset, markdown, f"--worst={worst}"]
        *documents, means = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    for document in documents:
        print(document)
    return json.loads(means)


@click.command(help=__doc__)
@click.argument("sets", nargs=-1, required=True)
@click.option("--corpus", envvar="PAGEBEAM_CORPUS", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS, help="What to score.")
@click.option("--worst", default=0, help="List this many of the worst tuned documents.")
@click.option("--out", type=Path, default="out/accuracy", help="Where the Markdown goes.")
@click.option("--scanned", is_flag=True, help="Render the pages to images first, and read those by OCR.")
def main(sets: list[str], corpus: Path, parts: list[str], worst: int, out: Path, scanned: bool) -> None:
    for name in sets:
        folder = corpus.resolve() / name
        pdfs = sorted({pdf for part in parts for pdf in pdfs_of(folder, part)})
        write_markdown(pdfs, out / name, ocr="auto" if scanned or name == "scans" else "never", scanned=scanned)
        for part in parts:
            print(name, part, json.dumps(score(folder, part, out / name, worst if part == "tuned" else 0)))


if __name__ == "__main__":
    main()
