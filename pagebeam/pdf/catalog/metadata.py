"""What a document says about itself, in its information dictionary and in XMP."""

import re
from collections.abc import Iterable

from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.opening import PdfFile
from pagebeam.pdf.file.strings import decode_date
from pagebeam.pdf.file.syntax import DamageError
from pagebeam.records.document import Metadata

_ROOT = re.compile(rb"<[A-Za-z]")
# Writers copy strings into it as they are, with what XML forbids: control characters, and bare ampersands.
_CONTROLS = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]|&#(?:[12]?\d|3[01]|x0*1?[0-9a-fA-F]);")
_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#\w+);)")
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DC = "{http://purl.org/dc/elements/1.1/}"
_XMP = "{http://ns.adobe.com/xap/1.0/}"
_PDF = "{http://ns.adobe.com/pdf/1.3/}"
_PDF_A = "{http://www.aiim.org/pdfa/ns/id/}"
_PDF_UA = "{http://www.aiim.org/pdfua/ns/id/}"
_PDF_X_VERSION = "{http://www.npes.org/pdfx/ns/id/}GTS_PDFXVersion"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read_xmp(file: PdfFile) -> dict[str, str]:
    """The document's XMP properties as text, by `{namespace}name`. Raises DamageError."""
    if not (stream := file.catalog.node("Metadata")).stream:
        return {}
    from xml.etree import ElementTree

    data = file.objects.data(stream)
    if not (start := _ROOT.search(data)):
        return {}
    end = data.rfind(b"<?xpacket", start.start())
    packet = data[start.start() : data.rfind(b">", 0, end if end > 0 else None) + 1]
    try:
        root = ElementTree.fromstring(packet)
    except ElementTree.ParseError:
        mended = _AMPERSAND.sub(b"&amp;", _CONTROLS.sub(b" ", packet)).decode(errors="replace")
        try:
            root = ElementTree.fromstring(mended)
        except ElementTree.ParseError:
            raise DamageError("is not valid XML") from None
    properties: dict[str, str] = {}
    for description in (child for graph in root.iter(f"{_RDF}RDF") for child in graph):
        properties |= description.attrib
        for element in description:
            if choices := element.findall(f"{_RDF}Alt/*"):
                items = [min(choices, key=lambda choice: choice.get(_LANGUAGE) != "x-default")]
            else:
                items = element.findall(f"*/{_RDF}li") or [element]
            properties[element.tag] = "; ".join(text for item in items if (text := (item.text or "").strip()))
    return {name: text for name, text in properties.items() if text}


def read_metadata(file: PdfFile, xmp: dict[str, str], fields: Iterable[Node]) -> Metadata:
    """The information dictionary comes first, as in viewers; XMP fills its gaps."""
    catalog, trailer = file.catalog, file.objects.node(file.objects.trailer)
    info = trailer.node("Info")
    return Metadata(
        title=info.text("Title") or xmp.get(f"{_DC}title"),
        author=info.text("Author") or xmp.get(f"{_DC}creator"),
        subject=info.text("Subject") or xmp.get(f"{_DC}description"),
        keywords=info.text("Keywords") or xmp.get(f"{_PDF}Keywords") or xmp.get(f"{_DC}subject"),
        creator=info.text("Creator") or xmp.get(f"{_XMP}CreatorTool"),
        producer=info.text("Producer") or xmp.get(f"{_PDF}Producer"),
        creation_date=info.date("CreationDate") or decode_date(xmp.get(f"{_XMP}CreateDate")),
        modification_date=info.date("ModDate") or decode_date(xmp.get(f"{_XMP}ModifyDate")),
        page_count=len(file.pages),
        pdf_version=max(file.objects.raw_file.version or "", catalog.text("Version") or "") or None,
        conformance=_conformance(xmp, info),
        is_tagged=catalog.node("MarkInfo").get("Marked") is True,
        is_encrypted="Encrypt" in trailer,
        contains_javascript=bool(catalog.node("Names").node("JavaScript")) or any(map(_has_script, [catalog, *fields])),
        contains_xfa="XFA" in catalog.node("AcroForm"),
        ocg_present=bool(catalog.node("OCProperties").array("OCGs")),
    )


def _conformance(xmp: dict[str, str], info: Node) -> str | None:
    claims = []
    if part := xmp.get(f"{_PDF_A}part"):
        claims.append(f"PDF/A-{part}{xmp.get(f'{_PDF_A}conformance', '').lower()}")
    if part := xmp.get(f"{_PDF_UA}part"):
        claims.append(f"PDF/UA-{part}")
    if version := info.text("GTS_PDFXConformance") or info.text("GTS_PDFXVersion") or xmp.get(_PDF_X_VERSION):
        claims.append(version)
    return ", ".join(claims) or None


def _has_script(node: Node) -> bool:
    triggers = node.node("AA")
    actions = [node.node("OpenAction"), node.node("A"), *map(triggers.node, triggers.entries)]
    return any("JS" in action for action in actions)
