"""A page's annotations, sorted into comments, links, form fields and attachments."""

import re

from msgspec import Struct

from pagebeam.pdf.catalog.attachments import read_attachments
from pagebeam.pdf.catalog.forms import Field
from pagebeam.pdf.catalog.layers import is_layer_on
from pagebeam.pdf.catalog.navigation import Destinations
from pagebeam.pdf.catalog.parts import PageExtras
from pagebeam.pdf.catalog.viewport import Viewport
from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.opening import PdfFile
from pagebeam.records.document import FieldType, Link
from pagebeam.records.options import Options
from pagebeam.records.page import Annotation, Box

UNSEEN = 1 << 1 | 1 << 5  # The Hidden and NoView bits of an annotation's /F.
INVISIBLE = 1  # With this bit, PDFium does not flatten one.
STAMPS = ("FreeText", "Stamp", "Watermark")  # The kinds that put words on a page, beside signatures.
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")


class AnnotationTexts(Struct):
    """What a page's annotations add to its words."""

    widgets: list[tuple[Field, Node]] = []
    stamps: set[int] = set()  # By their places in its /Annots.


class AnnotationReader:
    def __init__(self, file: PdfFile, destinations: Destinations, options: Options) -> None:
        self._objects = file.objects
        self._destinations = None if options.pages else destinations
        self._options = options
        self._catalog = file.catalog
        self._base = file.catalog.node("URI").text("Base")

    def read(self, page: Node, index: int, view: Viewport, extras: PageExtras, texts: AnnotationTexts) -> None:
        """Add to the page's extras and texts."""
        fields: dict[int, Field] = {}
        for place, item in enumerate(page.array("Annots")):
            node = page.child(item)
            subtype, rect = node.name("Subtype"), view.box(node.numbers("Rect"))
            if subtype == "Link":
                extras.links.append(self._link(node, Link(index, rect)))
            elif subtype == "Widget":
                field = Field.of_widget(self._objects, node)
                if self._is_shown(node):
                    texts.widgets.append((field, node))
                if field.type is FieldType.SIGNATURE and self._may_show_text(node):
                    texts.stamps.add(place)
                if fields.setdefault(field.node.number or id(node.entries), field) is field:
                    extras.form_fields += filter(None, [field.record(index, rect)])
            elif subtype and subtype != "Popup":  # A pop-up is only the window of another annotation.
                dates = node.date("CreationDate"), node.date("M")
                extras.annotations.append(Annotation(subtype, rect, node.text("Contents"), node.text("T"), *dates))
                if not self._options.attachment_data:  # Else the document reads them all, under one limit.
                    extras.attachments += read_attachments(self._objects, [(None, node.node("FS"))], self._options, [])
                if subtype == "StrikeOut" and self._is_shown(node):
                    extras.strikeouts += _quadrilaterals(node, view) or [rect]
                if subtype in STAMPS and self._may_show_text(node):
                    texts.stamps.add(place)

    def _is_shown(self, node: Node) -> bool:
        return not node.integer("F") & UNSEEN and ("OC" not in node or is_layer_on(self._catalog, node.node("OC")))

    def _may_show_text(self, node: Node) -> bool:
        look = node.node("AP").node("N")
        if look.stream is None or node.integer("F") & INVISIBLE or not self._is_shown(node):
            return False
        drawing = self._objects.data_or_none(look) or b""
        return b"BT" in drawing or b"Do" in drawing

    def _link(self, node: Node, link: Link) -> Link:
        action = node.node("A")
        if "URI" in action or "F" in action:
            link.uri = self._address(action)
        elif self._destinations:
            link.dest = self._destinations.of(node, action)
        return link

    def _address(self, action: Node) -> str | None:
        """A web address, or the name of another file."""
        other = action.node("F")
        address = action.text("URI") or action.text("F") or other.text("UF") or other.text("F")
        return self._base + address if address and self._base and not _SCHEME.match(address) else address


def _quadrilaterals(node: Node, view: Viewport) -> list[Box]:
    """The box of each stretch of text that an annotation marks. Writers disagree on the order of its corners."""
    numbers = node.numbers("QuadPoints")
    corners = [(numbers[at : at + 8 : 2], numbers[at + 1 : at + 8 : 2]) for at in range(0, len(numbers) - 7, 8)]
    return [view.box([min(xs), min(ys), max(xs), max(ys)]) for xs, ys in corners]
