"""Trains the classifier of block kinds, writes it into the package, and measures it on documents that it never saw."""

import pickle
from hashlib import sha256
from pathlib import Path

import click
import msgspec

from pagebeam.layout.classifier import MODEL, Model
from training import debian, evaluation, fitting
from training.examples import Document, Example, documents, examples_of, feature_names
from training.printing import SOURCES, print_inventions

JUDGES = ("examples.py", "labels.py", "labels.tsv", "repetition.py", "scanning.py", "truth.py")


def cached_examples(folder: Path, trained_on: list[Document]) -> list[Example]:
    """The documents are read again only when they, or the code that lays them out or judges them, have changed."""
    code = [*MODEL.parents[1].rglob("*.py"), *map(Path(__file__).with_name, JUDGES + SOURCES)]
    digest = sha256(b"".join(path.read_bytes() for path in sorted(code)) + repr(trained_on).encode()).hexdigest()
    cache = folder / f"examples-{digest[:16]}.pickle"
    if not cache.exists():
        for stale in folder.glob("examples-*.pickle"):
            stale.unlink()
        cache.write_bytes(pickle.dumps([example for document in trained_on for example in examples_of(document)]))
    return pickle.loads(cache.read_bytes())


@click.command(help=__doc__)
@click.option("--corpus", envvar="PAGEBEAM_CORPUS", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--data", type=Path, default="out/training", help="Where the documents and their features are kept.")
@click.option("--measure/--no-measure", default=True, help="Whether to read the held-out documents afterwards.")
def main(corpus: Path, data: Path, measure: bool) -> None:
    debian.fetch(data / "debian")
    print_inventions(data / "invented")
    every = list(documents(data, corpus))
    examples = cached_examples(data, [document for document in every if not document.held_out])
    pages = {(example.document, example.page) for example in examples}
    print(f"{len(examples):,} examples from {len(pages):,} pages of {len({page[0] for page in pages}):,} documents")
    forests = {kind: fitting.fit(kind, examples) for kind in fitting.TREES}
    MODEL.write_bytes(msgspec.json.encode(Model(feature_names(), forests)) + b"\n")
    if measure:
        held_out = [document for document in every if document.held_out]
        print(evaluation.report("Debian", [document for document in held_out if document.origin == "debian"]))
        print(evaluation.report("Corpus", [document for document in held_out if document.origin != "debian"]))


if __name__ == "__main__":
    main()
