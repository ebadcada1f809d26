"""What the delta format costs: `python -m benchmarks.delta`, with PAGEBEAM_CORPUS set."""

import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.inputs import copies
from benchmarks.speed import SPEED, run
from pagebeam.formats.registry import DATASETS
from pagebeam.lake.delta_table import Table
from pagebeam.lake.store import open_store
from pagebeam.records.options import Options

ROUNDS = 3
COMMITS = 20  # Two of them write a checkpoint.
SIZES = ((100, 10), (100, 100_000), (10_000, 10))  # Files, and rows in each.


def beside_parquet(work):
    ten = copies(SPEED, 10 * len(SPEED), work / "ten")
    rounds = [[run(work, ten, kind, workers=1).cpu for kind in ("parquet", "delta")] for _ in range(ROUNDS)]
    return map(min, zip(*rounds, strict=True))


def commit_cpu(output, files, rows):
    """The mean CPU of opening a table and replacing one of its files. All of them are links to one."""
    dataset, options = DATASETS["delta/pages"], Options()
    store, names = open_store(str(output), options), [f"{dataset.folder}/{n}.parquet" for n in range(files + COMMITS)]
    (output / dataset.folder).mkdir(parents=True)
    pq.write_table(pa.table({"page_index": range(rows)}), output / names[0])
    for name in names[1:]:
        (output / name).hardlink_to(output / names[0])
    for commit in range(COMMITS + 1):
        if commit == 1:
            start = time.process_time()
        Table(store, dataset, options).commit(commit + 1, set(names[commit : commit + files]), same_rows=False)
    return (time.process_time() - start) / COMMITS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for files, rows in SIZES:
            seconds = commit_cpu(Path(folder, f"{files}-{rows}"), files, rows)
            print(
                f"A commit to a table of {files * rows:,} rows in {files:,} files: {seconds * 1000:.0f} ms", flush=True
            )
        parquet, delta = beside_parquet(Path(folder))
        print(f"Ten copies of the speed set: {delta:.1f} s, which is {delta / parquet:.3f} times Parquet's CPU")
