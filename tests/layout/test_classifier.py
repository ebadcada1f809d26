from pagebeam.content.items import Style, Word
from pagebeam.content.page import PageContent
from pagebeam.layout.classifier import score_by_points
from pagebeam.layout.heading_features import HeadingFeatures
from pagebeam.layout.page import lay_out
from pagebeam.records.page import BlockKind

PROSE = "Plain words that run on for long enough to be taken for the body of the page"


def page():
    """A large title, prose, and a page number."""
    body, words = Style("Times", 10), []
    lines = [("Methods", 200, Style("Times", 16)), *((PROSE, y, body) for y in range(220, 280, 12)), ("7", 770, body)]
    for text, baseline, style in lines:
        x = 72
        for spelled in text.split():
            word = Word(spelled, x, baseline - style.size, x + len(spelled) * style.size / 2, baseline, style)
            word.order, x = len(words), word.x1 + 3
            words.append(word)
    return PageContent(612, 792, words=words)


def kinds(classify):
    return [block.kind for block in lay_out(page(), 0, classify).blocks]


def test_the_classifier_is_given_what_was_measured():
    seen = []
    assert kinds(lambda features: seen.append(features) or score_by_points(features)) == [
        "heading",
        "paragraph",
        "footer",
    ]
    number, title = seen
    assert (number.at_top, number.page_number, number.one_line) == (False, True, True)
    assert (title.size, title.stock_title, title.bold, title.opens_passage) == (1.6, True, False, True)


def test_another_classifier_decides_on_its_own_scale():
    def all_body(features):
        rival = BlockKind.HEADING if isinstance(features, HeadingFeatures) else BlockKind.FOOTER
        return {rival: -9.0, BlockKind.PARAGRAPH: 0.0}

    assert kinds(all_body) == ["paragraph"] * 3
