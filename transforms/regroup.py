"""Gathering each document's batches of pages."""

from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam
from apache_beam.transforms.userstate import BagStateSpec, ReadModifyWriteStateSpec
from msgspec.structs import replace

from pagebeam.extraction.batches import PageBatch, PageRange
from pagebeam.extraction.document import Document
from pagebeam.transforms.coders import GroupRecords, StructCoder

_DOCUMENT, _BATCH = StructCoder(Document), StructCoder(PageBatch)


class Regroup(beam.PTransform):
    """Gives whole documents, from collections of opened ones, of their native batches and of their batches by OCR."""

    def __init__(self, *, bounded: bool) -> None:
        super().__init__()
        self._bounded = bounded

    def expand(self, inputs: Any) -> beam.PCollection:
        if self._bounded:
            groups = inputs | GroupRecords([Document, PageBatch, PageBatch], _by_document)
            return groups | "Join" >> beam.MapTuple(_joined_group)
        keyed = [
            each | f"Key{index}" >> beam.Map(_by_arrival).with_output_types(tuple[str, tuple[int, bytes]])
            for index, each in enumerate(inputs)
        ]
        return keyed | beam.Flatten() | "Join" >> beam.ParDo(_JoinWhenWhole()).with_output_types(Document)


class _JoinWhenWhole(beam.DoFn):
    """Counts pages instead of waiting for a window's end, so nothing is ever late.

    Each piece comes with an amount: below zero for the work that a document needs, and above for what a batch has done.
    The pieces are read back only once these add up.
    """

    PIECES = BagStateSpec("pieces", beam.coders.TupleCoder([beam.coders.VarIntCoder(), beam.coders.BytesCoder()]))
    BALANCE = ReadModifyWriteStateSpec("balance", beam.coders.VarIntCoder())

    def process(
        self,
        keyed: tuple[str, tuple[int, bytes]],
        pieces: Any = beam.DoFn.StateParam(PIECES),
        balance: Any = beam.DoFn.StateParam(BALANCE),
    ) -> Iterator[Document]:
        pieces.add(keyed[1])
        balance.write(total := (balance.read() or 0) + keyed[1][0])
        if total < 0:
            return
        held = list(pieces.read())
        if opened := next((data for amount, data in held if amount < 0), None):
            document = _joined(_DOCUMENT.decode(opened), [_BATCH.decode(data) for amount, data in held if amount > 0])
            if sum(len(batch.pages) for batch in document.batches) == document.page_count:  # A repeat counts twice.
                pieces.clear()
                balance.clear()
                yield document


def _by_document(piece: Document | PageBatch) -> Iterable[tuple[str, Document | PageBatch]]:
    return [((piece if isinstance(piece, Document) else piece.asked).source.document_id, piece)]


def _by_arrival(piece: Document | PageBatch) -> tuple[str, tuple[int, bytes]]:
    """Two versions of a document may be on their way at once."""
    if isinstance(piece, Document):
        source, amount = piece.source, -sum(_work(pages, pages.pages) for pages in piece.unread())
    else:
        source, amount = piece.asked.source, _work(piece.asked, piece.pages)
    return f"{source.document_id} {source.seen_at} {source.version}", (amount, _DOCUMENT.encode(piece))


def _work(asked: PageRange, delivered: list[int]) -> int:
    """A page counts once when it is parsed and once when it is delivered.

    A batch whose pages all await OCR delivers none, and must still count, or the join would not wait for it.
    """
    return len(delivered) + (0 if asked.ocr else len(asked.pages))


def _joined_group(_: str, begun: list[Document], native: list[PageBatch], by_ocr: list[PageBatch]) -> Document:
    return _joined(begun[0], native + by_ocr)


def _joined(document: Document, later: list[PageBatch]) -> Document:
    """A repeated bundle may have given a batch twice, and even for two versions."""
    batches = {
        (batch.asked.pages[0], batch.asked.ocr): batch
        for batch in (*document.batches, *later)
        if batch.asked.source.version == document.source.version
    }
    return replace(document, batches=[batches[key] for key in sorted(batches)])
