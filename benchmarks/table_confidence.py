"""Counts the tables with a wrong row that are among the least confident fifth, in the corpus's sets of rows.

python -m benchmarks.table_confidence
"""

import runpy
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click

import pagebeam
from benchmarks.accuracy import PARTS, pdfs_of
from pagebeam.records.frames import Page

SETS = ("filings", "papers")
ALIKE = 0.3  # A table without a right row was still found, if it has this share of the true texts.


def judged_tables(corpus: Path, part: str) -> Iterator[tuple[float, bool]]:
    """For each true table that was found: the confidence of its best match, and whether every row is right."""
    row_key = runpy.run_path(str(corpus.parent / "tools" / "score.py"))["row_key"]
    for pdf in (pdf for name in SETS for pdf in pdfs_of(corpus / name, part)):
        pages = [frame for frame in pagebeam.extract(pdf, ocr="never", workers=1) if isinstance(frame, Page)]
        found = [
            ({row_key([cell.text for cell in row.cells]) for row in table.rows}, table.confidence or 0.0)
            for page in pages
            for table in page.tables
        ]
        all_rows = {row for rows, _ in found for row in rows}
        truth = (pdf.parent.parent / "truth" / f"{pdf.stem}.rows").read_text(encoding="utf-8")
        for table in truth.strip("\n").split("\n\n"):
            true_rows = {row_key(line.split("\t")) for line in table.splitlines()}
            matches = [(len(rows & true_rows), _likeness(rows, true_rows), confidence) for rows, confidence in found]
            shared, likeness, confidence = max(matches, default=(0, 0, 0))
            if shared or likeness > ALIKE:
                yield confidence, true_rows <= all_rows


def _likeness(rows: set[tuple[str, ...]], true_rows: set[tuple[str, ...]]) -> float:
    """The share of the true table's texts that the other has, in whatever rows."""
    texts = set(chain(*true_rows))
    return len(texts.intersection(chain(*rows))) / max(len(texts), 1)


def caught(corpus: Path, part: str) -> dict[str, int]:
    """How many tables there are, how many have a wrong row, and how many of those are in the least confident fifth."""
    judged = sorted(judged_tables(corpus, part), key=lambda each: (each[0], not each[1]))  # A tie counts against us.
    wrong = [rank for rank, (_, is_right) in enumerate(judged) if not is_right]
    return {"tables": len(judged), "wrong": len(wrong), "caught": sum(rank < len(judged) // 5 for rank in wrong)}


@click.command(help=__doc__)
@click.option("--corpus", envvar="PAGEBEAM_CORPUS", required=True, type=click.Path(exists=True, path_type=Path))
def main(corpus: Path) -> None:
    for part in PARTS:
        print(part, caught(corpus.resolve(), part))


if __name__ == "__main__":
    main()
