"""What PDFs in containers cost beside the same files loose: `python -m benchmarks.containers [COUNT [SUFFIX...]]`."""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import PAGEBEAM, cost
from tests.books import make_book
from tests.servers.web import WebServer
from tests.sources.containers import pack

SUFFIXES = ("zip", "tar.gz", "warc.gz", "parquet")
MODELS = 50


def documents(count, folder):
    """Files of one short page, on which a cost for each member shows most. No two are the same."""
    models = [make_book(folder / "book.pdf", 1, mark=n).read_bytes() for n in range(MODELS)]
    return [(f"{number:06}.pdf", models[number % MODELS] + b"%% %d\n" % number) for number in range(count)]


def run(address, out, *, fresh=True):
    if fresh:
        shutil.rmtree(out, ignore_errors=True)
    return cost(PAGEBEAM, "run", address, "-o", out, "--ocr", "never", "--workers", "1", "--quiet", total_memory=True)


def main(count, suffixes):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files, loose, out = documents(count, folder), folder / "loose", folder / "out"
        loose.mkdir()
        for file, data in files:
            (loose / file).write_bytes(data)
        print(f"| {count:,} PDFs | CPU, s | Of loose files' | Largest process, MB | Second run, CPU s | Fetched |")
        print("|---|---|---|---|---|---|")
        base = run(loose, out)
        print(f"| loose | {base.cpu:.1f} | | {base.largest_mb:.0f} | {run(loose, out, fresh=False).cpu:.2f} | |")
        for suffix in suffixes:
            path = pack(folder / f"all.{suffix}", files)
            first, second = run(path, out), run(path, out, fresh=False)
            figures = f"{first.cpu:.1f} | {first.cpu / base.cpu:.2f} | {first.largest_mb:.0f} | {second.cpu:.2f}"
            print(f"| {suffix} | {figures} | {fetched_share(path, out) if count <= 2000 else ''} |", flush=True)


def fetched_share(path, out):
    with WebServer() as web:
        run(web.put(path.name, path.read_bytes()), out)
        return f"{web.sent / path.stat().st_size:.0%}"


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000, sys.argv[2:] or SUFFIXES)
