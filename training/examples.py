"""Lays documents out, and gathers each block's features with the verdicts on it."""

from collections.abc import Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from benchmarks.accuracy import pdfs_of
from pagebeam.content.items import Rect, Style, Word
from pagebeam.content.page import PageContent
from pagebeam.inputs.reader import open_reader
from pagebeam.layout.blocks import BodyStyle, block_of
from pagebeam.layout.classifier import CUE_WORDS, Classifier, Model
from pagebeam.layout.features import Features
from pagebeam.layout.page import lay_out
from pagebeam.layout.text_rows import build_rows
from pagebeam.pdf.document import open_document
from pagebeam.records.diagnostics import ExtractionError
from pagebeam.records.document import OutlineNode
from pagebeam.records.options import Options
from pagebeam.records.page import BlockKind
from pagebeam.sources.source import source_at
from pagebeam.text.lines import build_lines
from training import labels, truth
from training.repetition import FEWEST_PAGES, Repetition
from training.scanning import as_scanned

RUNNING = BlockKind.HEADER
FILES_PER_TEMPLATE = 3
SCANNED_ONE_IN = 6
OPENING_PAGES, MIDDLE_PAGES = 4, 10
WITH_MARKDOWN = ("layout", "documents", "office")
WITHOUT = ("tables", "filings")


class Document(NamedTuple):
    """Documents of one template are all trained on, or all held out."""

    pdf: Path
    origin: str
    template: str
    held_out: bool
    scanned: bool = False


class Example(NamedTuple):
    document: Document
    page: int
    text: str
    words: list[str]  # Those that may be cues.
    features: list[float]
    verdicts: truth.Verdicts


def documents(folder: Path, corpus: Path) -> Iterator[Document]:
    for template in sorted((folder / "debian").glob("[!.]*/*")):
        pdfs = [pdf for pdf in template.glob("*.pdf") if pdf.stat().st_size > 20_000]  # Smaller ones are logos.
        for pdf in sorted(pdfs, key=lambda pdf: crc32(pdf.name.encode()))[:FILES_PER_TEMPLATE]:
            yield Document(pdf, "debian", template.name, crc32(template.name.encode()) % 3 == 2)
    for pdf in sorted((folder / "invented").glob("*.pdf")):
        yield Document(pdf, "invented", pdf.stem, False, scanned=int(pdf.stem) % SCANNED_ONE_IN == 0)
    for name in WITH_MARKDOWN + WITHOUT:
        for part in ("tuned", "held-out"):
            yield from (Document(pdf, name, pdf.stem, part == "held-out") for pdf in pdfs_of(corpus / name, part))
    for name in labels.files():
        if name.startswith("awkward/"):
            yield Document(corpus / name, "awkward", name, False)


class Sample:
    """The pages of a document that are used: its first few, and a run from its middle."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.pages: dict[int, PageContent] = {}
        self.outline: list[OutlineNode] = []
        try:
            self._read()
        except ExtractionError as error:
            print(f"{document.pdf}: {error}")
        self.lines = {index: (page.height, build_lines(page.words)) for index, page in self.pages.items()}
        self._repetition = Repetition(self.lines) if len(self.pages) >= FEWEST_PAGES else None

    def _read(self) -> None:
        options = Options()
        with (
            closing(open_reader(source_at(self.document.pdf), options, whole=True)) as reader,
            closing(open_document(reader, options)) as pdf,
        ):
            self.outline = pdf.outline() or []
            middle = max(OPENING_PAGES, (pdf.page_count - MIDDLE_PAGES) // 3)
            for index in [*range(OPENING_PAGES), *range(middle, middle + MIDDLE_PAGES)][: pdf.page_count]:
                with pdf.page(index) as page:
                    content = page.content()
                # Tags are hidden, as most files have none. They could not be read from a closed page anyway.
                content.tags, content.tagged_tables = dict, list
                if content.words:
                    self.pages[index] = as_scanned(content) if self.document.scanned else content

    def is_running(self, index: int, box: Rect, text: str) -> bool | None:
        if self.document.origin == "invented":
            return truth.is_invented_running(text, self.document.pdf.with_suffix(".json"))
        return self._repetition.is_running(index, box, text) if self._repetition else None


class Recorder(Classifier):
    """Notes what it is asked about. For running text it answers with the truth, which leaves the right body."""

    def __init__(self, sample: Sample) -> None:
        super().__init__(Model([], {}))
        self.sample, self.page = sample, 0
        self.strips: list[Example] = []
        self.blocks: list[tuple[Example, truth.Seen]] = []

    def score(self, kind: BlockKind, features: Features) -> float:
        block, values = features.block, features.as_list()
        words = [word.text.lower() for word in block.rows[0].words[:CUE_WORDS]]
        example = Example(self.sample.document, self.page, block.text, words, values, {})
        if kind is RUNNING:
            if (verdict := labels.verdict(example.document.pdf, self.page, block, kind)) is None:
                verdict = self.sample.is_running(self.page, block, block.text)
            example.verdicts[kind] = verdict
            self.strips.append(example)
            depth = values[feature_names().index("depth")]
            return 9 if verdict or (verdict is None and (depth < 0.075 or block.text.isdigit())) else -9
        if not self.blocks or self.blocks[-1][1].block is not block:
            self.blocks.append((example, truth.Seen(self.page, block, dict(zip(feature_names(), values, strict=True)))))
        self.blocks[-1][0].verdicts[kind] = None  # It is judged once its whole document is read.
        return -9


def examples_of(document: Document) -> list[Example]:
    sample = Sample(document)
    recorder = Recorder(sample)
    for recorder.page, content in sample.pages.items():
        lay_out(content, recorder.page, recorder)
    blocks = [seen for _, seen in recorder.blocks]
    if document.origin == "invented":
        verdicts = truth.from_invention(blocks, document.pdf.with_suffix(".json"))
    elif document.origin in WITH_MARKDOWN:
        markdown = document.pdf.parents[1] / "truth" / f"{document.pdf.stem}.md"
        verdicts = truth.from_markdown(blocks, markdown, document.origin == "office")
    elif document.origin == "debian":
        verdicts = truth.from_sources(blocks, document.pdf, sample.outline)
    else:
        verdicts = [{} for _ in blocks]
    for (example, seen), found in zip(recorder.blocks, verdicts, strict=True):
        if (is_heading := labels.verdict(document.pdf, seen.page, seen.block, BlockKind.HEADING)) is not None:
            found[BlockKind.HEADING] = is_heading
        example.verdicts.update({kind: found.get(kind) for kind in example.verdicts})
    return recorder.strips + [example for example, _ in recorder.blocks]


@cache
def feature_names() -> list[str]:
    """In the order in which `Features` measures them."""
    style = Style("", 10)
    (row,), _ = build_rows(build_lines([Word("a", 0, 0, 5, 10, style)]), False)
    block = block_of(row)
    block.text = row.text
    features = Features([row], BodyStyle(style, 1.2, 1.04, False), PageContent(600, 800))
    features.names = []
    features.measure(block, None, None)
    return features.names
