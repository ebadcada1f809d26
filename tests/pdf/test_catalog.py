"""What a document holds beside what its pages draw."""

import hashlib

import pytest

from pagebeam.records.document import Attachment, Bead, Link, Metadata, OutlineNode, Thread
from pagebeam.records.page import Annotation
from tests.pdf.pdfs import document, stream

THREE = ("One", "Two", "Three")
BOX = (10, 20, 110, 40)
INVOICE = b"<invoice>12.50</invoice>"
XMP = """<?xpacket begin="\xef\xbb\xbf" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
  xmlns:a="http://www.aiim.org/pdfa/ns/id/" xmlns:ua="http://www.aiim.org/pdfua/ns/id/"
  a:part="3" a:conformance="B" xmp:CreateDate="2021-03-04T05:06:07+01:00">
<dc:title><rdf:Alt><rdf:li xml:lang="de">Gezeiten</rdf:li><rdf:li xml:lang="x-default">%s</rdf:li></rdf:Alt></dc:title>
<dc:creator><rdf:Seq><rdf:li>North office</rdf:li><rdf:li>South office</rdf:li></rdf:Seq></dc:creator>
<ua:part>1</ua:part>
</rdf:Description></rdf:RDF></x:xmpmeta>      <?xpacket end="w"?>\0\0"""


def with_xmp(packet, info=""):
    return document(catalog="/Metadata 10 0 R", trailer="/Info 11 0 R", objects={10: stream(packet), 11: f"<<{info}>>"})


def with_invoice(catalog="", **settings):
    stated = f"/Size {len(INVOICE)}/ModDate(D:20200102)/CheckSum<{hashlib.md5(INVOICE).hexdigest()}>"
    objects = {
        10: "<</Type/Filespec/F(invoice.xml)/UF<feff00fc002e0078006d006c>/Desc(The data)/EF<</F 11 0 R>>>>",
        11: stream(INVOICE, f"/Type/EmbeddedFile/Subtype/text#2Fxml/Params<<{stated}>>", packed=True),
    }
    return document(catalog=catalog, objects=objects, **settings)


def test_the_information_dictionary(read):
    info = (
        r"<</Title<feff6f6e6c50>/Author(Caf\351 \215north\216)/Subject(A \(small\) note)/Keywords(tide)/Creator(Pen)"
        "/Producer(Ink)/CreationDate(D:20210304050607-08'00')/ModDate(yesterday)>>"
    )
    catalog = "/Version/2.0/MarkInfo<</Marked true>>/OpenAction<</S/JavaScript/JS(go)>>/OCProperties<</OCGs[12 0 R]>>"
    objects = {11: info, 12: "<</Type/OCG/Name(Layer)>>"}
    assert read(document(catalog=catalog, trailer="/Info 11 0 R", objects=objects)).header.metadata == Metadata(
        title="潮汐",
        author="Café “north”",
        subject="A (small) note",
        keywords="tide",
        creator="Pen",
        producer="Ink",
        creation_date="2021-03-04T05:06:07-08:00",
        page_count=1,
        pdf_version="2.0",
        is_tagged=True,
        contains_javascript=True,
        ocg_present=True,
    )


@pytest.mark.parametrize("written", ["Ebb &amp; flow", "Ebb & flow", "Ebb &amp;\x01flow"])
def test_xmp_fills_the_gaps_and_gives_the_conformance(read, written):
    result = read(with_xmp(XMP % written))
    found = result.header.metadata
    assert (found.title, found.author) == ("Ebb & flow", "North office; South office")
    assert (found.creation_date, found.conformance) == ("2021-03-04T05:06:07+01:00", "PDF/A-3b, PDF/UA-1")
    assert result.verdict == ("ok",)
    assert read(with_xmp(XMP % written, "/Title(Stated)")).header.metadata.title == "Stated"


def test_broken_xmp_costs_only_itself(read):
    result = read(with_xmp(XMP % "<open>", "/Title(Stated)"))
    assert (result.verdict, result.header.metadata.title) == (("ok", "DOCUMENT_PART_UNREADABLE"), "Stated")


def test_xmp_cannot_define_entities(read):
    result = read(with_xmp('<!DOCTYPE x [<!ENTITY e "expanded">]>' + XMP.partition("\n")[2] % "&e;"))
    assert result.header.metadata.title == "&e;"


def test_page_labels(read):
    tree = "/PageLabels<</Kids[<</Nums[0<</S/r/St 3>> 2<</S/D/P(A-)>>]>><</Nums[3<</S/A/St 27>> 4<</P(Back)>>]>>]>>"
    data = document("abcde", catalog=tree)
    assert [page.page_label for page in read(data).pages] == ["iii", "iv", "A-1", "AA", "Back"]
    assert [page.page_label for page in read(data, pages="3").pages] == ["A-1"]


def test_the_outline_follows_each_kind_of_destination(read):
    objects = {
        10: "<</First 11 0 R>>",
        11: "<</Title(Direct)/Dest[100 0 R/Fit]/First 12 0 R/Next 13 0 R>>",
        12: "<</Title(By\r  string)/A<</S/GoTo/D(second)>>>>",
        13: "<</Title(By name)/Dest/third/Next 14 0 R>>",
        14: "<</Title(Nowhere)/Dest(lost)>>",
    }
    catalog = "/Outlines 10 0 R/Names<</Dests<</Names[(second)<</D[102 0 R/Fit]>>]>>>>/Dests<</third[104 0 R/Fit]>>"
    data = document(THREE, catalog=catalog, objects=objects)
    assert read(data).header.outline == [
        OutlineNode("Direct", 0, 0, [OutlineNode("By string", 1, 1)]),
        OutlineNode("By name", 0, 2),
        OutlineNode("Nowhere", 0, None),
    ]
    assert read(data, pages="1").header.outline is None


def test_an_outline_is_cut_at_the_stated_depth(read):
    objects = {number: f"<</Title(Deeper)/First {number + 1} 0 R>>" for number in range(10, 20)}
    result = read(document(catalog="/Outlines 10 0 R", objects=objects), max_depth=2)
    assert result.header.outline == [OutlineNode("Deeper", 0, None, [OutlineNode("Deeper", 1)])]
    assert result.verdict == ("ok", "LIMIT_EXCEEDED")


def test_links(read):
    actions = ["/A<</URI(https://example.org/a)>>", "/A<</URI(b)>>", "/Dest[102 0 R/Fit]", "/A<</S/GoToR/F(c.pdf)>>"]
    annots = "".join(f"<</Subtype/Link/Rect[110 40 10 20]{action}>>" for action in actions)
    data = document(THREE[:2], page=f"/Annots[{annots}]", catalog="/URI<</Base(https://example.org/)>>")
    assert read(data).footer.links[:4] == [
        Link(0, BOX, "https://example.org/a"),
        Link(0, BOX, "https://example.org/b"),
        Link(0, BOX, dest=1),
        Link(0, BOX, "https://example.org/c.pdf"),
    ]
    assert [(link.page_index, link.dest) for link in read(data, pages="2").footer.links] == [(1, None)] * 4


def test_comments(read):
    note = "<</Subtype/Highlight/Rect[10 20 110 40]/Contents(Check this)/T(Desk)/M(D:20200102030405Z)>>"
    (page,) = read(document(page=f"/Annots[{note}<</Subtype/Popup>> null]")).pages
    assert page.annotations == [Annotation("Highlight", BOX, "Check this", "Desk", None, "2020-01-02T03:04:05+00:00")]


@pytest.mark.parametrize(
    "geometry",
    ["", "/Rotate 90", "/Rotate 180", "/Rotate -90", "/MediaBox[-50 100 400 800]", "/UserUnit 2"]
    + [f"/CropBox[30 600 300 760]/Rotate {angle}" for angle in (0, 270)],
)
def test_a_link_covers_its_text_however_the_page_is_displayed(read, geometry):
    result = read(document(page=f"{geometry}/Annots[<</Subtype/Link/Rect[72 697.6 142.7 709.6]>>]"))
    ((span,),) = (page.spans for page in result.pages)
    assert result.footer.links[0].rect == pytest.approx(span.bbox, abs=3)


@pytest.mark.parametrize(
    "place",
    [
        {"catalog": "/Names<</EmbeddedFiles<</Names[(key) 10 0 R]>>>>/AF[10 0 R]"},
        {"catalog": "/AF[10 0 R]"},
        {"page": "/Annots[<</Subtype/FileAttachment/Rect[0 0 9 9]/FS 10 0 R>>]"},
    ],
)
def test_an_attachment_is_listed_once_with_its_data_on_request(read, place):
    facts = "ü.xml", "The data", "text/xml", 24, None, "2020-01-02T00:00:00", hashlib.md5(INVOICE).hexdigest()
    assert read(with_invoice(**place)).footer.attachments == [Attachment(*facts)]
    assert read(with_invoice(**place), attachment_data=True).footer.attachments == [Attachment(*facts, INVOICE)]


def test_a_portfolio_says_what_it_is(read):
    result = read(with_invoice("/Collection<</View/D>>/Names<</EmbeddedFiles<</Names[(key) 10 0 R]>>>>"))
    assert (result.verdict, len(result.footer.attachments)) == (("partial", "PORTFOLIO"), 1)


def test_article_threads(read):
    objects = {
        10: "<</I<</Title(Lead story)>>/F 11 0 R>>",
        11: "<</P 100 0 R/R[10 20 110 40]/N 12 0 R>>",
        12: "<</P 104 0 R/R[10 20 110 40]/N 11 0 R>>",
    }
    data = document(THREE, catalog="/Threads[10 0 R]", objects=objects)
    assert read(data).footer.threads == [Thread("Lead story", [Bead(0, BOX), Bead(2, BOX)])]
    assert read(data, pages="3").footer.threads == [Thread("Lead story", [Bead(2, BOX)])]
    assert read(data, pages="2").footer.threads == []
