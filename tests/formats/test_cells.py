from pagebeam import extract
from pagebeam.formats.cells import CellLister
from pagebeam.records.page import BlockKind
from tests.formats.documents import block, document, heading, table


def cells_of(pages):
    lister = CellLister()
    return [row for page in document("a.pdf", pages).all_frames[1:-1] for row in lister.add(page, "uri")]


def at(top, bottom):
    return 0.0, bottom, 100.0, top


def caption(text, top):
    return block(text, BlockKind.CAPTION, bbox=at(top, top - 10))


def test_a_cell_knows_its_headers_and_its_row():
    grid = [
        [("Route", 2, 1), ("Fares", 1, 2), None],
        [None, "2023", "2024"],
        [("North", 2, 1), "1", "2"],
        [None, "3", "4"],
        ["", "5", "6"],
    ]
    rows = {row.text: row for row in cells_of([[table(grid, 2)]])}
    assert [(rows[text].column_header, rows[text].row_label) for text in "145"] == [
        (["Fares", "2023"], "North"),
        (["Fares", "2024"], "North"),
        (["Fares", "2023"], None),
    ]
    assert (rows["Fares"].colspan, rows["Fares"].is_header_row, rows["Fares"].row_label) == (2, True, None)


def test_a_continuation_shares_its_tables_id_header_and_caption():
    first = [caption("Table 1", 420), table([["H"], ["a"]], continued=True)]
    second = [table([["b"]], 0, continued_from_prev=True), table([["c"]], 0)]
    assert [
        (r.text, r.page_index, r.table_id, r.row, r.column_header, r.caption) for r in cells_of([first, second])
    ] == [
        ("H", 0, "page_1_table_0", 0, ["H"], "Table 1"),
        ("a", 0, "page_1_table_0", 1, ["H"], "Table 1"),
        ("b", 1, "page_1_table_0", 2, ["H"], "Table 1"),
        ("c", 1, "page_2_table_1", 0, [], None),
    ]


def test_a_caption_goes_to_the_nearest_table_or_figure():
    page = [
        block("", BlockKind.FIGURE, bbox=at(790, 700)),
        caption("Figure 1", 695),
        table([["bare"]], bbox=at(650, 600)),
        table([["above"]], bbox=at(550, 500)),
        caption("Table 1", 495),
        caption("Table 2", 450),
        block("(in millions)", bbox=at(438, 430)),
        table([["below"]], bbox=at(425, 400)),
    ]
    assert {row.text: row.caption for row in cells_of([page])} == {"bare": None, "above": "Table 1", "below": "Table 2"}


def test_a_table_knows_the_heading_that_it_starts_under():
    first = [table([["none"]]), heading("Sales"), block("in millions")]
    second = [table([["start"]], continued=True)]
    third = [heading("Sales, continued"), table([["rest"]], continued_from_prev=True)]
    rows = cells_of([first, second, third])
    assert {row.text: row.heading for row in rows} == {"none": None, "start": "Sales", "rest": "Sales"}


def test_a_filings_figures_are_found_by_their_labels(corpus):
    _, page, _ = extract(corpus / "speed/2023_Q1_MSFT.pdf", pages="3", workers=1)
    rows = [row for row in CellLister().add(page, "uri") if row.row_label == "Total revenue" and row.col]
    assert [(*row.column_header, row.text) for row in rows] == [
        ("Three Months Ended December 31,", "2022", "52,747"),
        ("Three Months Ended December 31,", "2021", "51,728"),
        ("Six Months Ended December 31,", "2022", "102,869"),
        ("Six Months Ended December 31,", "2021", "97,045"),
    ]


def test_a_cells_confidence_is_its_lowest_spans():
    page = document("a.pdf", [[block("x"), table([["a", "b"]])]]).all_frames[1]
    page.spans[0].confidence, page.spans[1].confidence = 0.9, 0.4
    page.tables[0].rows[0].cells[0].spans = [0, 1]
    assert [row.confidence for row in CellLister().add(page, "uri")] == [0.4, 1.0]
