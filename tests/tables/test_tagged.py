import pikepdf
import pytest
from pikepdf import Dictionary, Name
from reportlab.pdfgen.canvas import Canvas

import pagebeam
from tests.tables.typeset import merged, texts

WORDS = [["Knot", "Use"], ["Bowline", "A fixed loop"], ["Cleat hitch", "Making fast"], ["Sheet bend", "Joining ropes"]]
PRICES = [["Rope", "Length", "Price"], ["Warp", "30", "41.50"], ["Sheet", "12", "18.00"], ["Halyard", "25", "33.75"]]


@pytest.fixture
def tagged(tmp_path):
    """Draws rows of texts. `tags` are rows of cells, each the places of its texts and its colspan."""

    def read(rows, tags=None):
        path, width = tmp_path / "tagged.pdf", len(rows[0])
        canvas = Canvas(str(path))
        canvas.setFont("Helvetica", 10)
        for row, cells in enumerate(rows):
            for col, text in enumerate(cells):
                canvas.addLiteral(f"/P <</MCID {row * width + col}>> BDC")
                canvas.drawString(60 + 110 * col, 700 - 14 * row, text)
                canvas.addLiteral("EMC")
        canvas.save()
        tags = tags or [[([(row, col)], 1) for col in range(width)] for row in range(len(rows))]
        with pikepdf.open(path, allow_overwriting_input=True) as pdf:
            page, root = pdf.pages[0].obj, pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot, K=[]))

            def element(role, parent, **more):
                parent.K.append(made := pdf.make_indirect(Dictionary(S=Name(role), P=parent, Pg=page, K=[], **more)))
                return made

            whole, parents = element("/Table", root), [None] * (len(rows) * width)
            for at, cells in enumerate(tags):
                line = element("/TR", whole)
                for places, colspan in cells:
                    cell = element("/TD" if at else "/TH", line, A=Dictionary(O=Name.Table, ColSpan=colspan))
                    for row, col in places:
                        cell.K.append(row * width + col)
                        parents[row * width + col] = cell
            root.ParentTree, page.StructParents = Dictionary(Nums=[0, parents]), 0
            pdf.Root.StructTreeRoot, pdf.Root.MarkInfo = root, Dictionary(Marked=True)
            pdf.save()
        _, page, _ = pagebeam.extract(path, ocr="never", workers=1)
        [found] = page.tables
        return found

    return read


def test_tags_find_a_table_that_looks_like_a_list(tagged):
    found = tagged(WORDS)
    assert (texts(found), found.header_rows, found.detection_method) == (WORDS, 1, "tagged")


def test_tags_give_a_span_and_an_empty_cell(tagged):
    rows = [*PRICES[:2], ["Sheet", "", "18.00"], ["Total", "", "59.50"]]
    tags = [[([(row, col)] if rows[row][col] else [], 1) for col in range(3)] for row in range(3)]
    found = tagged(rows, [*tags, [([(3, 0)], 2), ([(3, 2)], 1)]])
    assert (texts(found), merged(found)) == ([*rows[:3], ["Total", "59.50"]], {"Total": (1, 2)})


def cells(row, order=(0, 1, 2)):
    return [([(row, col)], 1) for col in order]


@pytest.mark.parametrize(
    "tags",
    [
        pytest.param([cells(0), cells(1), cells(2)], id="a row left out"),
        pytest.param([cells(0), cells(1, (0, 2, 1)), cells(2), cells(3)], id="cells out of order"),
        pytest.param([cells(0), cells(1), cells(2, (0, 1)), cells(3)], id="a short row"),
        pytest.param([cells(0), [([(row, col) for row in (1, 2, 3)], 1) for col in range(3)]], id="rows as one"),
    ],
)
def test_unsound_tags_are_passed_over(tagged, tags):
    found = tagged(PRICES, tags)
    assert (texts(found), found.detection_method) == (PRICES, "borderless")
