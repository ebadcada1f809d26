"""The classifier: it takes a block's features, and gives a score for each kind that the block may be.

The highest score wins, and its lead over the paragraph's says how sure that is. Here the scores are points set by
hand. Another classifier is any function of the same type, given to `lay_out`.
"""

from collections.abc import Callable

from pagebeam.layout.heading_features import DISPLAY_SIZE, LARGE_SIZE, SMALL_SIZE, USUAL_LENGTH, HeadingFeatures
from pagebeam.layout.running_features import CLEARANCE, RunningFeatures
from pagebeam.records.page import BlockKind

Scores = dict[BlockKind, float]
Classifier = Callable[[HeadingFeatures | RunningFeatures], Scores]

_PARAGRAPH, _HEADING, _HEADER, _FOOTER = BlockKind.PARAGRAPH, BlockKind.HEADING, BlockKind.HEADER, BlockKind.FOOTER
_PARAGRAPH_POINTS = 3.0  # What any other kind must reach.
_TINY_SIZE = 0.78  # As a multiple of the body's size.
_PROSE_LENGTH = 130  # Characters. Running text is seldom longer.
_SENTENCE_SPACES = 5  # A shorter line may end in an abbreviation.
_ENDINGS = dict.fromkeys(",;，、", 2.5) | dict.fromkeys(".。।", 1.25) | dict.fromkeys(":：", 0.25)


def score_by_points(features: HeadingFeatures | RunningFeatures) -> Scores:
    """Each feature adds points to a kind, or takes them away."""
    if isinstance(features, HeadingFeatures):
        return {_HEADING: _heading_points(features), _PARAGRAPH: _PARAGRAPH_POINTS}
    return {_HEADER if features.at_top else _FOOTER: _running_points(features), _PARAGRAPH: _PARAGRAPH_POINTS}


def _heading_points(block: HeadingFeatures) -> float:
    """Bold type, with space above it and text below, just makes a heading.

    Italics or capitals do so only where the line stands between paragraphs, and nearer to the second.
    """
    style = _style_points(block)
    if block.among_labels or (style <= 0 and block.length > USUAL_LENGTH):
        return 0.0
    points = style + _wording_points(block) + _position_points(block)
    return points - 0.75 if block.in_bottom_margin or (block.in_top_margin and style < _PARAGRAPH_POINTS) else points


def _style_points(block: HeadingFeatures) -> float:
    points = 2.5 if block.bold else 1.0 if block.own_font else 0.0
    if block.larger:
        points += 4.0 if block.size > DISPLAY_SIZE else 3.0 if block.size > LARGE_SIZE else 1.5
    elif block.smaller:
        points -= 3.0 if block.size < _TINY_SIZE else 1.25 if block.size < SMALL_SIZE else 0.5
    return points + (1.0 if block.own_color else 0.0) + (1.25 if block.capitals else 0.0)


def _wording_points(block: HeadingFeatures) -> float:
    points = (USUAL_LENGTH - block.length) / 40 if block.length > USUAL_LENGTH else 0.0
    if block.numbered:
        points += 0.5 if block.may_be_item else 1.25
    elif block.opens_division:
        points += 1.0
    points += -1.0 if block.lowercase else 1.5 if block.stock_title else 0.0
    points -= _ENDINGS.get(block.ending, 0.0)
    if block.commas > 2 or block.has_address:
        points -= 2.0
    return points - 3.0 if block.tabular else points


def _position_points(block: HeadingFeatures) -> float:
    modest = block.size < DISPLAY_SIZE
    points = 0.25 - (3.0 if block.under_contents and modest else 0.0) - (1.0 if block.crowded else 0.0)
    if block.byline:
        points -= 3.0
    if block.last:
        return points - 0.5
    if block.over_figure:
        return points + 0.5
    if modest and block.heads_nothing:
        return points - 1.0
    if block.opens_passage:
        return points + 1.75 + (0.5 if block.centred else 0.0) + (0.5 if block.title_case else 0.0)
    return points + 0.5 if block.over_text else points


def _running_points(strip: RunningFeatures) -> float:
    if strip.blank > 1 and not strip.only_digits:  # It is the page's only text.
        return 0.0
    depth, gap = strip.depth, strip.gap
    points = 2.0 if depth < 0.05 else 1.5 if depth < 0.075 else 0.75 if depth < 0.1 else 0.0 if depth < 0.125 else -1.5
    points += -2.0 if gap < CLEARANCE else -0.5 if gap < 1.4 else 1.0 if gap < 2.5 else 1.5
    points += 0.0 if strip.at_top else 0.5  # What ends a page cannot be a heading.
    if strip.page_number:
        if strip.one_line:
            return points + 4.0
        points += 1.5
    if strip.blank > 0.5 and strip.at_top and not strip.page_has_images:  # It is the body of a nearly empty page.
        return 0.0
    may_be_heading = strip.at_top and strip.prominent
    points += 1.5 if strip.smaller else -0.5 if strip.in_body_style else 0.0
    points += (1.0 if strip.spread else 0.0) - (1.5 if may_be_heading else 0.0)
    if points >= 0:  # Wording alone is too little evidence.
        points += _running_wording_points(strip)
    for_rule = 0.75 if may_be_heading else 2.0  # Headings have rules too.
    return points + for_rule if strip.ruled_off and points + for_rule >= _PARAGRAPH_POINTS else points


def _running_wording_points(strip: RunningFeatures) -> float:
    if strip.publisher_wording:
        return 1.5
    if signs_of_prose := strip.ends_sentence + strip.lowercase + (strip.length > _PROSE_LENGTH):
        return -2.0 * (signs_of_prose + (strip.ends_sentence and strip.spaces >= _SENTENCE_SPACES))
    return 1.0 if strip.ends_in_digit or (strip.opens_with_digit and not strip.at_top) else 0.0
