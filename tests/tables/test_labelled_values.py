import pytest

PAIRS = [("Vessel", "Grey Tern"), ("Arrived", "4 May 2031"), ("Berth", "Quay 7"), ("Draught", "3.5 m")]


def text_of(pages):
    return " ".join(" ".join(block.text for block in pages[0].blocks).split())


@pytest.mark.parametrize("colon", [":", ""])
@pytest.mark.parametrize("values_first", [False, True])
def test_each_value_follows_its_label(pages_of, colon, values_first):
    def draw(canvas):
        for side in (1, 0) if values_first else (0, 1):
            for at, pair in enumerate(PAIRS):
                canvas.drawString(60 + 110 * side, 700 - 16 * at, pair[side] + colon * (not side))

    assert text_of(pages_of(draw)) == " ".join(f"{label}{colon} {value}" for label, value in PAIRS)


def test_a_value_keeps_its_later_lines(pages_of):
    def draw(canvas):
        for y, label in ((700, "Deliver to:"), (664, "Carrier:")):
            canvas.drawString(60, y, label)
        for at, line in enumerate(["Tern Marine", "Old Quay", "Whitby", "Coast Freight"]):
            canvas.drawString(170, 700 - 12 * at, line)

    assert text_of(pages_of(draw)) == "Deliver to: Tern Marine Old Quay Whitby Carrier: Coast Freight"


def test_two_addresses_side_by_side_stay_apart(pages_of):
    blocks = [["Bill to:", "Tern Marine", "4 Old Quay", "Whitby"], ["Ship to:", "Gull Yard", "19 Slip Lane", "Hull"]]

    def draw(canvas):
        for side, lines in enumerate(blocks):
            for at, line in enumerate(lines):
                canvas.drawString(60 + 180 * side, 700 - 12 * at, line)

    assert text_of(pages_of(draw)) == " ".join(blocks[0] + blocks[1])


def test_two_lists_side_by_side_that_end_in_a_number(pages_of):
    rows = [["Vessel:", "Grey Tern", "Master:", "A. Reed"], ["Berth:", "Quay 7", "Agent:", "Gull Ltd"]]
    rows.append(["Crew:", "6", "Cargo:", "84 t"])

    def draw(canvas):
        for col in (0, 2, 1, 3):
            for at, row in enumerate(rows):
                canvas.drawString(60 + 110 * col, 700 - 16 * at, row[col])

    text = text_of(pages_of(draw))
    assert [row[col] for row in rows for col in (0, 2) if f"{row[col]} {row[col + 1]}" not in text] == []
