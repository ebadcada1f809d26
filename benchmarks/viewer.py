"""`inspect` and `report` on small and large inputs: `python -m benchmarks.viewer`, with PAGEBEAM_CORPUS set."""

import os
import tempfile
from pathlib import Path

from benchmarks.measure import PAGEBEAM, cost
from pagebeam.lake.ledger import DOCUMENTS

CORPUS = Path(os.environ["PAGEBEAM_CORPUS"])
SHARD_DOCUMENTS = 10_000


def row(work, page, *arguments):
    spent = cost(PAGEBEAM, *arguments, "-o", page, "--quiet", total_memory=True)
    size = page.stat().st_size / 1000
    print(f"| {work} | {spent.cpu:.1f} s | {spent.largest_mb:.0f} MB | {size:,.0f} kB |", flush=True)


def main(work):
    page, lake, long = work / "page.html", work / "lake", CORPUS / "long/fullrefman.pdf"
    print("| Work | CPU | Largest process | File |\n|---|---|---|---|")
    row("`inspect`, 5 pages of a 2,415-page file", page, "inspect", long, "--pages=47-51")
    row("`inspect`, its first 200", page, "inspect", long)

    cost(PAGEBEAM, "run", CORPUS / "awkward", "-o", lake, "--ocr=never", "--quiet")
    entries = [line for shard in (lake / DOCUMENTS).iterdir() for line in shard.read_bytes().splitlines(keepends=True)]
    row(f"`report`, {len(entries)} documents", page, "report", lake)
    shard = b"".join(entries[number % len(entries)] for number in range(SHARD_DOCUMENTS))
    for shards in (10, 100):
        for number in range(shards):
            (lake / DOCUMENTS / f"000001-{number:016}.jsonl").write_bytes(shard)
        row(f"`report`, with {shards * SHARD_DOCUMENTS:,} copies of their entries", page, "report", lake)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
