"""Paragraphs that run on over the ends of pages."""

import pytest

import pagebeam
from pagebeam.formats.markdown import page_markdown
from pagebeam.formats.text import page_text
from tests.layout.sheets import BOLD, prose
from tests.text.outputs import chunks, frames_of, written

FULL = "The trustees asked the county for a grant in the autumn, and they expect that the work on all of the"
NOTE = "1 The county has not yet answered the letter."


def two_pages(sheets, last, first, note=False, floats=False):
    sheets.paragraph(prose("Before"), 560)
    sheets.line(FULL, 640)
    sheets.line(last, 652)
    if note:
        sheets.line(NOTE, 700, size=8)
    sheets.line("1", 760, 300)
    sheets.turn_page()
    if floats:
        sheets.picture(100, 400)
        sheets.line("Figure 1: The landing stage.", 520)
        sheets.line("2", 760, 300)
        sheets.turn_page()
    sheets.line(first, 120)
    sheets.paragraph(prose("After"), 150)
    sheets.line(str(2 + floats), 760, 300)
    return frames_of(sheets)


@pytest.mark.parametrize("floats", [False, True])
def test_a_sentence_runs_on_past_notes_floats_and_page_numbers(sheets, floats):
    frames = two_pages(sheets, f"{FULL} foun-", "dations will begin in May. Boats land at the steps.", True, floats)
    sentence, rest = f"{FULL} {FULL} foundations will begin in May.", "Boats land at the steps."
    between = [NOTE, *["Figure 1: The landing stage."] * floats]
    whole = "\n\n".join([prose("Before"), f"{sentence} {rest}", *between, prose("After")])
    assert written(frames, "markdown") == whole + "\n"
    assert [chunk["text"] for chunk in chunks(frames)] == [whole]
    assert written(frames, "text").split("\f") == [
        f"{prose('Before')}\n\n{sentence}\n\n{NOTE}\n",
        *["Figure 1: The landing stage.\n"] * floats,
        f"{rest}\n\n{prose('After')}\n",
    ]


def test_frames_flag_the_halves_and_each_page_has_its_own_words(sheets):
    _, first, second, _ = two_pages(sheets, f"{FULL} well-", "known pier will begin in May.")
    assert [block.text[-14:] for block in first.blocks if block.continued] == ["the well-known"]
    assert [block.text for block in second.blocks if block.continued_from_prev] == ["pier will begin in May."]
    assert page_text(first, False).endswith("the well-known")
    assert page_markdown(second, False) == f"pier will begin in May.\n\n{prose('After')}"


def test_a_chunk_cites_only_the_pages_of_its_own_text(sheets):
    frames = two_pages(sheets, FULL, "pier will begin in May. Boats land at the old coal steps until the work is done.")
    cited = [(chunk["text"], chunk["pages"]) for chunk in chunks(frames, chunk_chars=250)]
    assert [pages for text, pages in cited if "the pier will" in text] == [[1, 2]]
    assert [pages for text, pages in cited if prose("After")[-30:] in text] == [[2]]


@pytest.mark.parametrize(
    ("last", "first", "runs_on"),
    [
        (FULL, "Harbour Board's piers will begin in May.", True),
        (FULL, "14 piers will begin in May.", True),
        (f"{FULL} piers.", "The boats will land at the steps.", False),
        ("Yours faithfully", "The boats will land at the steps.", False),
        (FULL, "Appendix on the Boats", False),
    ],
)
def test_a_full_line_without_a_stop_runs_on_into_a_name(sheets, last, first, runs_on):
    assert (f"{last} {first}" in written(two_pages(sheets, last, first), "markdown")) is runs_on


def test_a_paragraph_does_not_pass_a_heading(sheets):
    sheets.paragraph(prose("Before")[:-1], 640)
    sheets.turn_page()
    sheets.line("Tides", 120, font=BOLD, size=16)
    sheets.paragraph(prose("after"), 145)
    assert not [block for page in frames_of(sheets)[1:-1] for block in page.blocks if block.continued]


def test_a_paragraph_does_not_pass_a_page_that_was_not_asked_for(sheets):
    two_pages(sheets, FULL, "pier will begin in May.", floats=True)
    frames = pagebeam.extract(sheets.path, ocr="never", workers=1, pages="1,3")
    assert f"{FULL}\n\npier" in written(frames, "markdown")


@pytest.mark.parametrize("page", [1, 2])
def test_nothing_else_is_lost_when_an_edit_removes_a_half(sheets, page):
    frames = two_pages(sheets, FULL, "pier will begin in May.", note=True)
    frames[page].blocks = [block for block in frames[page].blocks if not (block.continued or block.continued_from_prev)]
    kept = "pier will begin in May." if page == 1 else f"{FULL} {FULL}"
    for format in ("markdown", "text"):
        found = written(frames, format).replace("\f", "\n").strip().split("\n\n")
        assert sorted(found) == sorted([prose("Before"), kept, NOTE, prose("After")])


def test_a_word_runs_on_into_the_next_column(sheets):
    for at in range(20):
        sheets.line("the ferry keeps to the channel by the north " + ("foun-" if at == 19 else "light"), 200 + 12 * at)
    for at in range(20):
        sheets.line(("light" if at else "dation") + " and the pilot keeps to the ferry by day", 200 + 12 * at, 320)
    assert "by the north foundation and the pilot" in written(frames_of(sheets), "markdown")


def test_labels_side_by_side_stay_apart(sheets):
    sheets.paragraph(prose("Before"), 120)
    for x, port in ((72, "Leith"), (320, "Oban")):
        sheets.paragraph(
            f"Cargo landed at {port} in the first quarter was up by a tenth on the same quarter of 2030", 300, x, 170
        )
    assert not [block for block in frames_of(sheets)[1].blocks if block.continued]
