"""The transforms in a user's pipeline, and the cache, beside a plain `run`: `python -m benchmarks.pipelines [COPIES]`.

PAGEBEAM_CORPUS must be set. The inputs are copies of its `speed` set, and about as many pages in one-page files.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.inputs import copies
from benchmarks.measure import PAGEBEAM, best, cost

CORPUS = Path(os.environ["PAGEBEAM_CORPUS"])
COPIES = 5
ONE_PAGE_FILES = 1000  # For each copy.

# A user's scripts, which get the input and the output as arguments.
OPENING = """
import pathlib, sys
import apache_beam as beam
from pagebeam.transforms import ExtractPdfs, ReadPdfs, WriteFrames

pdfs, out = sys.argv[1:]
with beam.Pipeline("FnApiRunner", argv=[]) as pipeline:
"""
WRITING = f"""{OPENING}
    pipeline | ReadPdfs(pdfs, ocr="never") | WriteFrames(out)
"""
MAPPING = f"""{OPENING}
    documents = pipeline | beam.Create(map(str, pathlib.Path(pdfs).iterdir())) | ExtractPdfs(ocr="never")
    documents | beam.Map(lambda document: sum(1 for _ in document.frames()))
"""


def cpu(command, *, removing):
    for folder in removing:
        shutil.rmtree(folder, ignore_errors=True)
    return cost(*command).cpu


def costs(pdfs, work):
    out, cache = work / "out", work / "cache"
    run = [PAGEBEAM, "run", pdfs, "-o", out, "--ocr=never", "--quiet"]
    yield "`pagebeam run`", best(cpu, run, removing=[out])
    yield "`ReadPdfs`, then `WriteFrames`", best(cpu, [sys.executable, "-c", WRITING, pdfs, out], removing=[out])
    yield "`ExtractPdfs`, then `frames()`", best(cpu, [sys.executable, "-c", MAPPING, pdfs, out], removing=[])
    yield "`run --cache`, a miss", best(cpu, [*run, "--cache", cache], removing=[out, cache])
    yield "`run --cache`, a hit", best(cpu, [*run, "--cache", cache], removing=[out])


def main(count=COPIES):
    speed, one_page = (sorted((CORPUS / name).glob("*.pdf")) for name in ("speed", "layout/pdfs"))
    sets = {"`speed`": (speed, count * len(speed)), "one page": (one_page, count * ONE_PAGE_FILES)}
    print("| Files | Work | CPU, s | Against `run` |\n|---|---|---|---|")
    for name, (originals, files) in sets.items():
        with tempfile.TemporaryDirectory() as folder:
            spent = dict(costs(copies(originals, files, Path(folder, "pdfs")), Path(folder)))
        for work, seconds in spent.items():
            print(
                f"| {files:,}, {name} | {work} | {seconds:.1f} | {seconds / spent['`pagebeam run`']:.2f} |", flush=True
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
