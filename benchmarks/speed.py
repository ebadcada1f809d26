"""Pagebeam's speed and memory beside its peers': `python -m benchmarks.speed [GROUP...]`, with PAGEBEAM_CORPUS set.

Each group yields rows of the work and what was measured. docs/benchmarks.md gives the method.
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import pagebeam
from benchmarks.inputs import copies, crawl, lengthened, ruled_table
from benchmarks.measure import PAGEBEAM, SUBJECT, best, cost, in_turn, seconds_to_first_line, warm_cpu
from benchmarks.subjects import PEERS, STREAMED
from pagebeam.formats.registry import FORMATS

CORPUS = Path(os.environ["PAGEBEAM_CORPUS"])
SPEED = tuple(sorted((CORPUS / "speed").glob("*.pdf")))
ONE_PAGE = tuple(sorted((CORPUS / "layout/pdfs").glob("*.pdf")))
OFFICE = tuple(sorted((CORPUS / "office/pdfs").glob("*.pdf")))
LONG = CORPUS / "long/fullrefman.pdf"
ALL_FORMATS = ("ndjson", "parquet", "markdown", "text", "chunks")


def peer_cpu(pdfs):
    return min(in_turn(PEERS, pdfs).values())


def run(work, source, *formats, workers=0, total_memory=False):
    shutil.rmtree(work / "out", ignore_errors=True)
    flags = [f"--format={kind}" for kind in formats] + [f"--workers={workers}", "--ocr=never", "--quiet"]
    return cost(PAGEBEAM, "run", source, "-o", work / "out", *flags, total_memory=total_memory)


def whole(work):
    pdfs = crawl(CORPUS, work)
    seconds = {name: warm_cpu(name, pdfs) for name in ("auto", "LiteParse with OCR", "ppocr")}
    peer = seconds["LiteParse with OCR"]
    yield f"LiteParse with its OCR, on {len(pdfs)} pages of which a tenth are scans", f"{peer:.1f} s of CPU"
    yield "`extract()` on them, with Tesseract", f"{seconds['auto'] / peer:.2f} of its CPU"
    yield "The same with `ppocr`", f"{seconds['ppocr'] / peer:.2f} of its CPU"


def library(work):
    seconds = in_turn([*PEERS, "floor", "ndjson", "markdown"], SPEED)
    peer = min(seconds[name] for name in PEERS)
    yield "The peer on the speed set", f"{peer:.2f} s of CPU"
    yield "PDFium's bare text on it", f"{seconds['floor'] / peer:.2f} of the peer's CPU"
    for kind in ("ndjson", "markdown"):
        yield f"`extract()` on it, to {kind}", f"{seconds[kind] / peer:.2f} of the peer's CPU"
    text = [pdf for pdf in SPEED if not list(pagebeam.extract(pdf))[-1].extraction_quality.ocr_fraction]
    seconds = in_turn(["auto", "ndjson"], text)
    ratio = seconds["auto"] / seconds["ndjson"]
    yield f"`--ocr auto`, on the {len(text)} files that need none", f"{ratio:.2f} times `never`"


def untuned(work):
    """Each interface and format, on files to which speed was not tuned."""
    seconds = in_turn(["LiteParse", "floor", *STREAMED, "read"], OFFICE)  # pdf-inspector is several times slower here.
    peer = seconds.pop("LiteParse")
    yield "PDFium's bare text on the office set", f"{seconds.pop('floor') / peer:.2f} of the peer's CPU"
    yield "`read(...).markdown` on it", f"{seconds.pop('read') / peer:.2f} of the peer's CPU"
    for kind, spent in seconds.items():
        yield f"`extract()` on it, to {kind}", f"{spent / peer:.2f} of the peer's CPU"
    ten = copies(OFFICE, 10 * len(OFFICE), work / "ten")
    for kind in FORMATS:
        yield f"`run` on ten copies of it, to {kind}", f"{run(work, ten, kind).cpu / peer / 10:.2f} of the peer's CPU"


def job(work):
    ten, peer = copies(SPEED, 10 * len(SPEED), work / "ten"), 10 * peer_cpu(SPEED)
    costs = {kind: best(run, work, ten, kind, workers=2) for kind in ("ndjson", "parquet")}
    for kind, spent in costs.items():
        yield f"`run` on ten copies of it, to {kind}", f"{spent.cpu / peer:.2f} of the peer's CPU"
    two, start = costs["ndjson"], best(run, work, ONE_PAGE[0], "ndjson")
    yield (
        "The same, 2 workers against 1",
        f"{run(work, ten, 'ndjson', workers=1).wall / two.wall:.2f} times as fast",
    )
    yield (
        "The same, the Beam process after start-up",
        f"{(two.own_cpu - start.own_cpu) / two.cpu:.1%} of the CPU",
    )
    every = best(run, work, ten, *ALL_FORMATS, workers=2).cpu
    ratios = f"{every / two.cpu:.2f} times NDJSON, {every / costs['parquet'].cpu:.2f} times Parquet"
    yield "The same, all five formats", ratios


def small(work):
    spent = run(work, copies(ONE_PAGE, 10_000, work / "small"), "ndjson")
    peer = peer_cpu(ONE_PAGE * 5) * 10_000 / (5 * len(ONE_PAGE))
    yield "`run` on 10,000 one-page files", f"{spent.cpu / peer:.2f} of the peer's CPU"


def long(work):
    peer = min(best(cost, *SUBJECT, name, "cold", LONG) for name in PEERS).wall
    streamed = best(cost, PAGEBEAM, "extract", LONG, "--ocr=never").wall
    yield "`extract` on one 2,415-page file", f"{streamed / peer:.2f} of the peer's wall time"
    yield "`run` on it", f"{best(run, work, LONG, 'ndjson').wall / peer:.2f} of the peer's wall time"


def cold(work):
    pdf = lengthened(LONG, 100, work / "100.pdf")
    ratio = (
        best(cost, PAGEBEAM, "extract", pdf, "--ocr=never").wall / best(cost, *SUBJECT, "LiteParse", "cold", pdf).wall
    )
    yield "`extract` on 100 pages, from a cold start", f"{ratio:.2f} of a LiteParse script's wall time"
    yield "Its header", f"{best(seconds_to_first_line, PAGEBEAM, 'extract', pdf) * 1000:.0f} ms"

    def header():  # Each try drops its iterator, so the next has to start a child.
        began, frames = time.perf_counter(), pagebeam.extract(pdf)
        next(frames)
        return time.perf_counter() - began

    yield "Its header from `extract()` in a warm process", f"{best(header) * 1000:.0f} ms"


def growth(work):
    pdfs = {pages: lengthened(LONG, pages, work / f"{pages}.pdf") for pages in (100, 10_000, 100_000)}
    sizes = [cost(PAGEBEAM, "extract", pdfs[pages], total_memory=True).largest_mb for pages in (100, 10_000)]
    yield "`extract`, 100 pages against 10,000", "{:.0f} and {:.0f} MB in the largest process".format(*sizes)
    folders = [copies([pdfs[100]], count, work / f"many{count}") for count in (100, 1000)]
    for shape, sources in (("many files", folders), ("one file", [pdfs[10_000], pdfs[100_000]])):
        less, more = (run(work, source, "parquet", total_memory=True) for source in sources)
        measured = f"{more.wall / less.wall:.1f} times the time; {less.total_mb:.0f} and {more.total_mb:.0f} MB in all"
        yield f"`run`, 10,000 pages against 100,000, as {shape}", measured
    less, more = (best(warm_cpu, "ndjson", [ruled_table(side, work / f"{side}.pdf")] * 5) for side in (100, 316))
    yield "A table of 10,000 cells against 100,000", f"{more / less:.1f} times the CPU"


def awkward(work):
    def seconds_a_page(pdf):
        began, pages = time.perf_counter(), len(list(pagebeam.extract(pdf, ocr="never"))) - 2
        return (time.perf_counter() - began) / max(pages, 1)

    seconds, pdf = max((best(seconds_a_page, pdf), pdf) for pdf in (CORPUS / "awkward").rglob("*.pdf"))
    ratio = best(warm_cpu, "ndjson", [pdf] * 5) / best(warm_cpu, "floor", [pdf] * 5)
    yield "The slowest page of the awkward set", f"{seconds:.2f} s, {ratio:.1f} times PDFium's bare text"


GROUPS = {group.__name__: group for group in (whole, library, untuned, job, small, long, cold, growth, awkward)}

if __name__ == "__main__":
    print("| Work | Measured |\n|---|---|")
    for name in sys.argv[1:] or GROUPS:
        with tempfile.TemporaryDirectory() as folder:
            for row in GROUPS[name](Path(folder)):
                print("|", " | ".join(row), "|", flush=True)
