from pagebeam import extract
from pagebeam.formats.arrow import BatchBuilder
from pagebeam.formats.cells import CellLister, CellRow
from pagebeam.formats.migration import upgraded
from pagebeam.records.page import BlockKind, Span, SpanFlag
from tests.formats.documents import block, document, heading, table


def cells_of(pages):
    lister = CellLister()
    rows = [row for page in document("a.pdf", pages).all_frames[1:-1] for row in lister.add(page, "uri")]
    return rows + lister.finish()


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


def values_of(*pages):
    return [row.value for row in cells_of(pages) if row.col and not row.is_header_row]


def column(*texts):
    return table([["Posten", "2031"], *(["Lohn", text] for text in texts)])


def test_the_decimal_mark_comes_from_the_nearest_numbers():
    assert values_of([column("117.000", "399,00")]) == [117000, 399]
    assert values_of([column("117.000", "0.5"), column("117.000", "1.204.000")]) == [117, 0.5, 117000, 1204000]
    assert values_of([block("Die Gebühr ist 12,50 €."), column("117.000")]) == [117000]
    assert values_of([column("117.000")], [], [column("2,5")]) == [117000, 2.5]


def test_a_language_only_shows_that_a_number_is_whole():
    english = block("The dues of the port, and the costs of the pier.")
    assert values_of([english, column("1,234", "12")]) == [1234, 12]
    assert values_of([english, column("1.234")]) == [None]
    assert values_of([block("Die Kosten der Mole und der Kaje."), column("117.000")]) == [117000]


def test_a_value_is_null_where_the_mark_cannot_be_known():
    assert values_of([column("117.000", "5")]) == [None, 5]
    assert values_of([column("117.000", "0.5", "0,5")]) == [None, 0.5, 0.5]
    assert values_of([column("117.000")], *[[]] * 8, [column("2,5")]) == [None, 2.5]


def test_units_and_scales():
    first = table([["", "2031", "Change (%)"], ["Dues", "$(1,204)", "2.5"]], continued=True, confidence=0.9)
    rest = table([["Fees", "88", "n/a"]], 0, continued_from_prev=True, confidence=0.5)
    other = table([["Port", "Tonnes (thousands)", "Calls"], ["Hull", "7", "3"]])
    rows = cells_of([[block("(in millions)"), first], [rest, other]])
    assert [(r.value, r.unit, r.scale, r.table_confidence) for r in rows if r.col and not r.is_header_row] == [
        (-1204, "$", 1e6, 0.9),
        (2.5, "%", 1e6, 0.9),
        (88, None, 1e6, 0.5),
        (None, None, 1e6, 0.5),
        (7, None, 1e3, None),
        (3, None, None, None),
    ]
    assert {row.value for row in rows if row.is_header_row} == {None}


def test_a_row_that_a_page_break_cuts_is_one_row():
    first = table([["Item", "Sum"], ["Repair of the", ""]], continued=True)
    rest = table([["Item", "Sum"], ["north pier", "410"], ["Paint", "25"]], continued_from_prev=True)
    rest.rows[1].continued_from_prev = True
    assert [(r.row, r.page_number, r.row_label, r.text, r.value) for r in cells_of([[first], [rest]])[2:]] == [
        (1, 1, "Repair of the north pier", "Repair of the north pier", None),
        (1, 2, "Repair of the north pier", "410", 410),
        (2, 2, None, "Item", None),
        (2, 2, None, "Sum", None),
        (3, 2, "Paint", "Paint", None),
        (3, 2, "Paint", "25", 25),
    ]


def test_old_rows_get_what_their_own_text_shows():
    rows = cells_of([[table([["Item", "2031 (EUR)"], ["a", "(399,00)"], ["b", "117.000"]], confidence=0.9)]])
    new = ["page_number", "value", "unit", "scale", "table_confidence"]
    builder = BatchBuilder(CellRow)
    builder.add(rows)
    old = builder.take().drop_columns(new)
    assert [tuple(row.values()) for row in upgraded(old, CellRow).select(new).to_pylist()[1::2]] == [
        (1, None, None, None, None),
        (1, -399, "EUR", None, None),
        (1, None, "EUR", None, None),
    ]


def test_a_value_leaves_out_a_footnotes_mark_and_what_is_struck_out():
    page = document("a.pdf", [[table([["a", "(254) (1)", "90 75"]], 0)]]).all_frames[1]
    parts = [("(254)", 10, ()), ("(1)", 6, ()), ("90", 10, (SpanFlag.STRUCK,)), ("75", 10, ())]
    page.spans[:] = [Span(text, at(10, 0), "Helvetica", size, flags=flags) for text, size, flags in parts]
    _, noted, mended = page.tables[0].rows[0].cells
    noted.spans, mended.spans = [0, 1], [2, 3]
    assert [row.value for row in CellLister().add(page, "uri")] == [None, -254, 75]
