"""The ways to look at an extracted document. Each is worked out from its frames when it is first asked for."""

from collections.abc import Iterator
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

from pagebeam.records.diagnostics import serious
from pagebeam.records.document import Metadata
from pagebeam.records.frames import Footer, Frame, Header, Page
from pagebeam.records.options import Options
from pagebeam.records.page import BlockKind
from pagebeam.sources.source import Source

if TYPE_CHECKING:
    from pagebeam.figures.images import Figure
    from pagebeam.formats.chunks import Chunk
    from pagebeam.formats.whole_tables import WholeTable

PREVIEW_BLOCKS = 12
GIVEN_BYTES = "given_bytes"  # In the __dict__ of a document whose PDF has no address, so that figures can be drawn.


class DocumentAccessors:
    """The reader's side of a `Document`. The formats are imported late, as the children that make one need none."""

    __slots__ = ()
    source: Source
    options: Options

    def frames(self, options: Options | None = None) -> Iterator[Frame]:
        raise NotImplementedError

    @cached_property
    def pages(self) -> list[Page]:
        return [frame for frame in self._frames if isinstance(frame, Page)]

    @property
    def metadata(self) -> Metadata:
        header = next(self.frames())
        assert isinstance(header, Header)
        return header.metadata

    @property
    def language(self) -> str | None:
        return self._footer.language

    @property
    def text_hash(self) -> str | None:
        return self._footer.text_hash

    @cached_property
    def markdown(self) -> str:
        return b"".join(self._encoded("markdown")).decode()

    @cached_property
    def text(self) -> str:
        return b"".join(self._encoded("text")).decode()

    @cached_property
    def tables(self) -> list["WholeTable"]:
        """A table that runs over several pages is one."""
        from pagebeam.formats.whole_tables import whole_tables

        return whole_tables([cell for cells in self._encoded("parquet/cells") for cell in cells])

    @cached_property
    def figures(self) -> list["Figure"]:
        """Without the logos. None is drawn until its `image` is called."""
        from pagebeam.figures.images import figures_of

        return figures_of(self._frames, self.source, self.__dict__.get(GIVEN_BYTES), self.options)

    def chunks(self) -> list["Chunk"]:
        """The rows of the `chunks` table."""
        return [chunk for chunks in self._encoded("chunks") for chunk in chunks]

    def _repr_html_(self) -> str:
        """For a notebook: what it is, what went wrong, and how it begins."""
        blocks = [block for page in self.pages[:3] for block in page.blocks if block.text][:PREVIEW_BLOCKS]
        facts = [f"{len(self.pages)} pages", f"{len(self.tables)} tables", self.language or "language unknown"]
        parts = [
            ("code", repr(self)),
            ("p", ", ".join(facts)),
            *(("p", f"{error.code}: {error.message}") for error in serious(self._footer.errors)[:PREVIEW_BLOCKS]),
            *(("h4" if block.kind is BlockKind.HEADING else "blockquote", block.text[:500]) for block in blocks),
        ]
        body = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in parts)
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'  # Or a notebook typesets text between two $.

    @cached_property
    def _frames(self) -> list[Frame]:
        return list(self.frames())

    @property
    def _footer(self) -> Footer:
        footer = self._frames[-1]
        assert isinstance(footer, Footer)
        return footer

    def _encoded(self, dataset: str) -> Iterator[Any]:
        from pagebeam.formats.registry import DATASETS, pieces

        return pieces(self._frames, DATASETS[dataset], self.options)
