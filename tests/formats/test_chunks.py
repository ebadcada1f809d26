import random
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from pagebeam.api import checked_options
from pagebeam.formats.chunk_sizes import Characters, sizes_for
from pagebeam.formats.chunks import Chunker
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.records.page import BlockKind
from tests.formats.documents import block, document, heading, random_document, table

HIDDEN = (BlockKind.HEADER, BlockKind.FOOTER, BlockKind.WATERMARK)
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def chunked(frames, sizes):
    chunker = Chunker(sizes)
    return [chunk for frame in frames for chunk in chunker.add(frame)]


def chunks_of(pages, limit=100, name="a.pdf", overlap=0):
    return chunked(document(name, pages).all_frames, Characters(limit, overlap))


def text(name, length):
    return f"{name} ".ljust(length, "x")


def test_chunks_follow_sections_across_pages():
    a, b, c = text("a", 300), text("b", 300), text("c", 600)
    first = [heading("One"), heading("Inner", 2), block(a, bbox=(1, 2, 3, 4)), block("7", HIDDEN[1])]
    second = [block("Running", HIDDEN[0]), block(b, bbox=(5, 6, 7, 8)), heading("Empty", 2), heading("Two"), block(c)]
    chunks = chunks_of([first, second], 2000)
    assert [(chunk.ordinal, chunk.text, chunk.heading_path, chunk.pages) for chunk in chunks] == [
        (0, f"One\n\nInner\n\n{a}\n\n{b}", ["One", "Inner"], [1, 2]),
        (1, f"Empty\n\nTwo\n\n{c}", ["Two"], [2]),
    ]
    assert [(box.page_number, box.bbox) for box in chunks[0].boxes[2:]] == [(1, (1, 2, 3, 4)), (2, (5, 6, 7, 8))]


def test_small_sections_share_a_chunk_under_their_common_heading():
    sections = [item for name in "ABCDEFG" for item in (heading(name, 2), block(text(name, 400)))]
    chunks = chunks_of([[heading("One"), *sections, heading("Two"), block(text("z", 300))]], 2000)
    assert [(chunk.text.count("\n\n") + 1, chunk.heading_path) for chunk in chunks] == [
        (9, ["One"]),
        (6, ["One"]),
        (2, ["Two"]),
    ]


def test_slides_keep_their_titles_as_paths():
    chunks = chunks_of([[heading(name), block(text(name, 250))] for name in "ABC"], 2000)
    assert [chunk.heading_path for chunk in chunks] == [["A"], ["B"], ["C"]]


@pytest.mark.parametrize(
    ("lead", "led"),
    [
        (block("The causes were:"), block(text("b", 400))),
        (block("Table 1. Causes", BlockKind.CAPTION), table([["Cause", text("b", 400)]])),
    ],
)
def test_a_lead_in_or_a_caption_moves_on_with_what_it_introduces(lead, led):
    first, second = chunks_of([[block(text("a", 700)), lead, led]], 1000)
    assert first.text == text("a", 700)
    assert second.text.startswith(("The causes were:\n\nb", "Table 1. Causes\n\n| Cause"))


def test_a_label_is_not_the_path_of_all_that_follows():
    blocks = [heading("Invoice"), heading("Ship to:", 2), block(text("a", 700)), block(text("b", 700))]
    assert [chunk.heading_path for chunk in chunks_of([blocks], 1000)] == [["Invoice", "Ship to:"], ["Invoice"]]


def test_the_blank_rows_of_a_form_are_left_out():
    (chunk,) = chunks_of([[table([["Name", "Year"], ["", ""], ["Ada", "9"], ["", ""]])]])
    assert chunk.text == "| Name | Year |\n| Ada | 9 |"


def test_an_abbreviation_is_no_place_to_cut():
    first = "The gauge stands at the end of the north pier, as it always has."
    chunks = chunks_of([[block(f"{first} It is shown in Fig. 3 by A. North, who drew it in the winter.")]], 110)
    assert chunks[0].text == first


def test_a_chunk_leaves_once_the_next_section_is_complete():
    chunker = Chunker(Characters(1000))
    frames = document("a.pdf", [[heading(name), block(text(name, 400))] for name in "ABC"]).all_frames
    assert [len(chunker.add(frame)) for frame in frames] == [0, 0, 0, 1, 2]


def test_a_scrap_at_a_sections_end_takes_the_block_before_it():
    chunks = chunks_of([[block(text("a", 600)), block(text("b", 390)), block("The end.")]], 1000)
    assert [chunk.text for chunk in chunks] == [text("a", 600), f"{text('b', 390)}\n\nThe end."]


@pytest.mark.parametrize(
    "junk",
    [
        [],
        [block("North\n10 20 30\nSouth", BlockKind.FIGURE)],
        [block("* * *")],
        [block("L " * 40 + "Quay")],
        [block("\ufffd\ufffd\ufffd\ufffd a")],
        [block(f"Tides {'. ' * 30}{page}") for page in (1, 4, 4, 9, 12)],
    ],
)
def test_no_chunk_is_only_a_heading_or_junk(junk):
    assert [chunk.text for chunk in chunks_of([[block(text("a", 999)), heading("Last"), *junk]], 1000)] == [
        text("a", 999)
    ]


def test_a_price_list_is_kept_without_its_dots():
    (chunk,) = chunks_of([[block(f"Rope {'. ' * 30}{price}") for price in (9, 4, 12, 7, 30)]], 1000)
    assert chunk.text.split("\n\n") == [f"Rope … {price}" for price in (9, 4, 12, 7, 30)]


@pytest.mark.parametrize(
    ("stated", "title"), [("Harbour report", "Harbour report"), ("x1.docx", "Tides"), (None, "Tides")]
)
def test_kinds_title_and_confidence(stated, title):
    frames = document(
        "a.pdf", [[heading("Tides"), block("a", bbox=(1, 2, 3, 4)), table([["H"], ["b"]]), block("c")]]
    ).all_frames
    frames[0].metadata.title, frames[1].blocks[1].confidence = stated, 0.5
    (chunk,) = chunked(frames, Characters(1000))
    assert (chunk.kinds, chunk.title, chunk.confidence) == (["heading", "paragraph", "table"], title, 0.5)


def test_overlap_repeats_whole_sentences_within_a_section_only():
    a, b, c, d, e = (f"{text(name, 69)}." for name in "abcde")
    chunks = chunks_of(
        [[block(f"{a} {b} {c}"), block(f"{d} {e}"), heading("Next"), block(f"{a} {b}")]], 250, overlap=90
    )
    assert [chunk.text for chunk in chunks] == [f"{a} {b} {c}", f"{c}\n\n{d} {e}", f"Next\n\n{a} {b}"]


@pytest.fixture(scope="module", params=["hub", "file"])
def tokenizer(request, tmp_path_factory):
    """Its name or path, and a function that counts a text's tokens as the model would."""
    try:
        model = Tokenizer.from_pretrained(MINILM)
    except Exception as error:
        pytest.skip(f"{MINILM} cannot be fetched: {error}")
    model.save(path := str(tmp_path_factory.mktemp("model") / "tokenizer.json"))
    model.padding = model.truncation = None
    encode = model.compile().encode
    return MINILM if request.param == "hub" else path, lambda text: len(encode(text))


@pytest.mark.parametrize("overlap", [0, 30])
def test_chunks_fill_but_never_pass_a_limit_in_tokens(tokenizer, overlap):
    name, count = tokenizer
    sizes = sizes_for(Options.checked(chunk_tokens=160, chunk_tokenizer=name, chunk_overlap=overlap))
    counts = [count(chunk.text) for seed in range(12) for chunk in chunked(random_document(seed).all_frames, sizes)]
    assert 155 < max(counts) <= 160


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"chunk_tokens": 200}, "needs chunk_tokenizer"),
        ({"chunk_tokens": 3, "chunk_tokenizer": "a.json"}, "16 or more"),
        ({"chunk_tokens": 200, "chunk_tokenizer": "absent.json"}, "cannot load absent.json"),
        ({"chunk_overlap": 1001}, "more than half"),
    ],
)
def test_options_that_cannot_work_are_refused_at_once(options, message):
    with pytest.raises(UsageError, match=message):
        checked_options(**options)


def test_long_text_is_cut_at_sentences_and_keeps_its_heading():
    sentence = "The tide rose over the quay again."
    texts = [chunk.text for chunk in chunks_of([[heading("Tides"), block(" ".join([sentence] * 4))]])]
    assert texts == [f"Tides\n\n{sentence} {sentence}", f"{sentence} {sentence}"]
    assert [chunk.text for chunk in chunks_of([[block("x" * 250)]])] == ["x" * 100, "x" * 100, "x" * 50]


def test_a_block_that_fits_a_chunk_is_not_cut():
    assert [chunk.text for chunk in chunks_of([[block("a" * 20), block("bo " * 29 + "bo")]])] == [
        "a" * 20,
        "bo " * 29 + "bo",
    ]


def test_a_split_table_repeats_its_header_also_on_the_next_page():
    rows = [[f"route {number}", str(number)] for number in range(10, 22)]
    first, second = table([["Route", "Fares"], *rows[:8]], continued=True), table(rows[8:], 0, continued_from_prev=True)
    chunks = chunks_of([[first], [second]])
    assert all(chunk.text.startswith("| Route | Fares |\n| route") for chunk in chunks)
    lines = [line for chunk in chunks for line in chunk.text.splitlines()[1:]]
    assert lines == [f"| {name} | {fares} |" for name, fares in rows]
    assert [chunk.pages for chunk in chunks] == [[1], [1], [2]]
    assert [chunk.boxes[0].bbox for chunk in chunks[:2]] == [(0, 650, 100, 700), (0, 610, 100, 650)]


def test_only_a_single_row_may_pass_the_limit():
    texts = [chunk.text for chunk in chunks_of([[table([["H"], ["a"], ["long " * 40], ["b"]])]])]
    assert texts == ["| H |\n| a |", f"| {'long ' * 40} |", "| H |\n| b |"]


def test_ids_depend_on_the_document_the_text_and_its_occurrence():
    section = [heading("Same"), block(text("same", 60))]
    ids = [chunk.chunk_id for chunk in chunks_of([section * 2])]
    assert len(set(ids)) == 2
    assert [chunk.chunk_id for chunk in chunks_of([[heading("New"), block(text("page", 60))], section * 2])][1:] == ids
    assert not {chunk.chunk_id for chunk in chunks_of([section * 2], name="b.pdf")} & set(ids)


@pytest.mark.parametrize("seed", range(3))
def test_most_ids_survive_an_edit_in_a_document_without_headings(seed):
    rng = random.Random(seed)
    blocks = [block(f"{rng.getrandbits(800):0200x}") for _ in range(1000)]
    before, after = ({chunk.chunk_id for chunk in chunks_of([page], 2000)} for page in (blocks[1:], blocks))
    assert len(before & after) > 0.8 * len(before)


@given(st.integers(0, 10_000), st.integers(100, 600))
def test_no_text_is_lost_doubled_or_reordered(seed, limit):
    frames = random_document(seed).all_frames
    for page in frames[1:-1]:
        for grid in page.tables:
            grid.header_rows = 0
        for each in page.blocks:  # A figure loses its numbers.
            each.kind = BlockKind.PARAGRAPH if each.kind is BlockKind.FIGURE else each.kind
    with mock.patch("pagebeam.formats.chunks.is_junk", return_value=False):
        chunks = chunked(frames, Characters(limit))

    def letters(texts):
        return "".join("".join(texts).replace("\\|", "").replace("|", "").split())

    shown = [each.text for page in frames[1:-1] for each in page.blocks if each.kind not in HIDDEN]
    assert letters(chunk.text for chunk in chunks) == letters(shown)
    assert all(len(chunk.text) <= limit or (chunk.text[0] == "|" and "\n" not in chunk.text) for chunk in chunks)
    assert len({chunk.chunk_id for chunk in chunks}) == len(chunks)
