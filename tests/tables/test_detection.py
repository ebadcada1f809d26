import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagebeam.content.items import Shape, Style, Word
from pagebeam.content.page import PageContent
from pagebeam.layout.page import lay_out
from tests.tables.typeset import STYLES, paragraph, table, texts

NOUNS = ["Berth", "Cargo", "Crane", "Ferry", "Pilot", "Quay", "Tanker", "Tide", "Tug", "Wharf"]
FORMATS = ["{:,.0f}", "{:.2f}", "({:,.0f})", "${:,.2f}", "{:.1f}%", "-{:.1f}"]
STYLE = Style("Helvetica", 10)


def word(text, x, baseline, order):
    made = Word(text, x, baseline - 8, x + 5 * len(text), baseline + 2, STYLE)
    made.baseline, made.order = baseline, order
    return made


def grid_page(rows, cols, ruled, shake=lambda: 0.0):
    """A page that holds one table, without a PDF, and the table's cells."""
    cells = [[f"{row}.{col}" if col else f"Item{row}" for col in range(cols)] for row in range(rows)]
    content = PageContent(60 * cols + 100, 14 * rows + 100)
    for row in range(rows):
        for col in range(cols):
            content.words.append(
                word(cells[row][col], 55 + 60 * col + shake(), 61 + 14 * row + shake(), row * cols + col)
            )
    if ruled:
        content.rules += [Shape(50, y, 50 + 60 * cols, y + 0.5) for y in range(50, 51 + 14 * rows, 14)]
        content.rules += [Shape(x, 50, x + 0.5, 50 + 14 * rows) for x in range(50, 51 + 60 * cols, 60)]
    return content, cells


@settings(max_examples=80)
@given(st.randoms(use_true_random=True), st.sampled_from(list(STYLES)), st.sampled_from(["LEFT", "CENTER", "RIGHT"]))
def test_any_table_of_amounts_is_read_exactly(tables_of, chance, style, side):
    forms = chance.choices(FORMATS, k=chance.randint(2, 4))
    rows = [chance.sample(NOUNS, 1 + len(forms))]
    for _ in range(chance.randint(3, 12)):
        label = " ".join(chance.sample(NOUNS, chance.randint(1, 3)))
        rows.append([label, *[form.format(10 ** chance.uniform(0, 5)) for form in forms]])
    found = tables_of([paragraph(), table(rows, style, ("ALIGN", (1, 0), (-1, -1), side)), paragraph()])
    assert [(texts(one), one.header_rows) for one in found] == [(rows, 1)]


@settings(max_examples=600)
@given(st.randoms(use_true_random=True))
def test_cells_tile_their_table_and_no_word_is_lost(chance):
    """On any page: words and rules are scattered over a coarse grid, so that many line up by accident."""
    content = PageContent(500, 300)
    for row in range(12):
        for col in range(chance.randint(1, 7)):
            if chance.random() < 0.85:
                text = chance.choice([*NOUNS, "12", "3.5", "7,000", "2024", "$", ")", "-", "....", "a", "W" * 16])
                x, y = 30 + 55 * col + chance.choice([0, 0, 0, 22]), 40 + 14 * row + chance.choice([0] * 9 + [6])
                content.words.append(word(text, x, y, len(content.words)))
    for _ in range(chance.choice([0, 3, 12, 40])):
        x, y = 27 + 55 * chance.randrange(8), 29 + 14 * chance.randrange(13)
        across = Shape(chance.choice([27, x]), y, 420, y + 0.5)
        content.rules.append(chance.choice([across, Shape(x, chance.choice([29, y]), x + 0.5, 200)]))
    drawn = sorted("".join(one.text for one in content.words))
    layout = lay_out(content, 0)
    assert sorted("".join(span.text for span in layout.spans).replace(" ", "")) == drawn
    for found in layout.tables:
        cells = [cell for row in found.rows for cell in row.cells]
        held = [
            (c.row + down, c.col + across) for c in cells for down in range(c.rowspan) for across in range(c.colspan)
        ]
        assert sorted(held) == [(row, col) for row in range(len(found.rows)) for col in range(max(held)[1] + 1)]
        assert cells == sorted(cells, key=lambda cell: (cell.row, cell.col))
        assert all(cell.bbox[0] <= cell.bbox[2] and cell.bbox[1] <= cell.bbox[3] for cell in cells)


@pytest.mark.parametrize("ruled", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_boxes_as_unsteady_as_ocr_gives(ruled, seed):
    chance = random.Random(seed)
    content, cells = grid_page(15, 6, ruled, lambda: chance.uniform(-1.5, 1.5))
    assert [texts(found) for found in lay_out(content, 0).tables] == [cells]


@pytest.mark.parametrize("ruled", [False, True])
def test_a_hundred_thousand_cells(ruled):
    content, cells = grid_page(1000, 100, ruled)
    assert [texts(found) for found in lay_out(content, 0).tables] == [cells]


def test_a_table_beside_a_dense_drawing():
    chance = random.Random(0)
    content, cells = grid_page(10, 4, True)
    content.width = content.height = 5000
    for _ in range(25_000):
        x, y = chance.uniform(500, 4900), chance.uniform(500, 4900)
        content.rules += [
            Shape(x, y, x + chance.uniform(5, 90), y + 0.5),
            Shape(x, y, x + 0.5, y + chance.uniform(5, 90)),
        ]
    assert [texts(found) for found in lay_out(content, 0).tables] == [cells]


def test_a_hebrew_table_starts_on_the_right():
    content, cells = grid_page(4, 3, True)
    for row, name in enumerate(["נמל", "חיפה", "אשדוד", "אילת"]):
        content.words[3 * row].text, content.words[3 * row + 2].text = cells[row][2], name
        cells[row][0] = name
    assert [texts(found) for found in lay_out(content, 0).tables] == [cells]


@pytest.mark.parametrize("seed", [16, 518, 770, 787])
def test_a_label_never_widens_over_its_neighbour(seed):
    test_cells_tile_their_table_and_no_word_is_lost.hypothesis.inner_test(random.Random(seed))


def test_a_cell_of_thousands_of_phrases():
    content, cells = grid_page(4, 2, False)
    more = [word("ab", 175 + 30 * at, 103, 8 + at) for at in range(3000)]
    content.words[3].x1 = content.words[5].x1 = more[-1].x1  # The cells above it leave no gutters.
    content.words += more
    content.width = right = more[-1].x1 + 5
    content.rules += [Shape(50, y, right, y + 0.5) for y in range(50, 107, 14)]
    content.rules += [Shape(x, 50, x + 0.5, 106) for x in (50, 110, right)]
    cells[3][1] += " ab" * len(more)
    assert [texts(found) for found in lay_out(content, 0).tables] == [cells]
