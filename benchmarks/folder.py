"""`extract()` beside its peers on any PDFs: `python -m benchmarks.folder FOLDER`."""

import sys
from pathlib import Path

from benchmarks.measure import in_turn
from benchmarks.subjects import PEERS

if __name__ == "__main__":
    pdfs = sorted(Path(sys.argv[1]).rglob("*.pdf"))
    seconds = in_turn([*PEERS, "floor", "ndjson"], pdfs)
    for name, spent in seconds.items():
        print(f"{name}: {spent:.2f} s of CPU, {spent / min(seconds[peer] for peer in PEERS):.2f} of the faster peer's")
