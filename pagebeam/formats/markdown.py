"""Pages as Markdown, in which the PDF's own text is always text and never markup."""

import re
from html import escape

from pagebeam.formats.text import passages
from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind, Cell, Table
from pagebeam.text.markers import BULLET

_HEADING, _LIST, _CODE = BlockKind.HEADING, BlockKind.LIST, BlockKind.CODE
_BLOCK_OPENER = re.compile(r"\d{1,9}(?=[.)](?: |$))|(?=[>=]|[-+](?:[- ]|$))")
_NUMBERED = re.compile(r"([1-9][0-9]{0,8})\. +(?=\S)")
_ENTITY = re.compile(r"&#?\w{1,32};")
# GitHub's dialect links a bare address up to the next space, and takes any backslash in it for part of the link.
_ADDRESS = re.compile(r"(?i)(?:(?:https?|ftp)://|www\.)[^ ]*")
_LINK_TRIGGER = re.compile(r"(?i)(?=://)|(?<=www)(?=\.)")
_ESCAPED_DELIMITER = re.compile(r"\\([#~_*$])")
_BACKTICKS = re.compile("`+")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# What could open or close markup, what a terminal would obey, and what a reader would end a line at.
_SPECIAL = re.compile(r"[\\`*\[<|~$#_&\x00-\x1f\x7f-\x9f\u2028\u2029]")
_SPECIAL_IN_HTML = re.compile(r"[&<>\x00-\x1f\x7f-\x9f\u2028\u2029]")


def page_markdown(page: Page, keep_headers: bool) -> str:
    """The page's blocks as Markdown, with no newline at the end."""
    parts: list[str] = []
    open_items: list[tuple[int, int, str]] = []
    for block in passages(page, keep_headers):
        if block.kind is _LIST:
            parts += ("\n" if open_items else "\n\n", _list_item(block, open_items))
        else:
            open_items.clear()
            parts += ("\n\n", _block(block, page))
    return "".join(parts[1:])


def _block(block: Block, page: Page) -> str:
    kind = block.kind
    if kind is _HEADING:
        return f"{'#' * (block.level or 1)} {_inline(block.text)}"
    if kind is _CODE:
        return _code(block.text)
    if block.table_index is not None:
        return _table(page.tables[block.table_index])
    return _paragraph(block.text)


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, _BACKTICKS.findall(text)))) if "```" in text else "```"
    return f"{fence}\n{_CONTROLS.sub(' ', text)}\n{fence}"


def _list_item(block: Block, open_items: list[tuple[int, int, str]]) -> str:
    """`open_items` are those that it may nest in or follow: each one's level, number and text's indent."""
    level, text = block.level or 1, block.text
    previous = 0
    while open_items and open_items[-1][0] >= level:
        _, previous, _ = open_items.pop()
    indent = open_items[-1][2] if open_items else ""
    marker, number = "- ", 0
    # Markdown counts for itself, so a number out of sequence has to stay in the text.
    if text[0].isdigit() and (numbered := _NUMBERED.match(text)) and previous in (0, int(numbered[1]) - 1):
        marker, number, text = f"{numbered[1]}. ", int(numbered[1]), text[numbered.end() :]
    elif bullet := BULLET.match(text):
        text = text[bullet.end() :]
    # Only a list that starts at 1 may interrupt its parent's paragraph.
    gap = "\n" if open_items and number > 1 and not previous else ""
    open_items.append((level, number, indent + " " * len(marker)))
    return gap + indent + marker + _paragraph(text)


def _table(table: Table) -> str:
    width = 1
    for row in table.rows:
        for cell in row.cells:
            if cell.rowspan != 1 or cell.colspan != 1:
                return _html_table(table)
            width = max(width, cell.col + 1)
    lines = [_pipe_row(row.cells, width) for row in table.rows]
    if not table.header_rows:
        lines.insert(0, _pipe_row([], width))
    lines.insert(1, "|" + " --- |" * width)
    return "\n".join(lines)


def _pipe_row(cells: list[Cell], width: int) -> str:
    texts = [""] * width
    for cell in cells:
        texts[cell.col] = _inline(cell.text)
    return f"| {' | '.join(texts)} |"


def _html_table(table: Table) -> str:
    parts = ["<table>\n"]
    for row in table.rows:
        parts.append("<tr>")
        for cell in row.cells:
            tag = "th" if cell.is_header_row else "td"
            rows = f' rowspan="{cell.rowspan}"' if cell.rowspan != 1 else ""
            columns = f' colspan="{cell.colspan}"' if cell.colspan != 1 else ""
            parts.append(f"<{tag}{rows}{columns}>{_html_text(cell.text)}</{tag}>")
        parts.append("</tr>\n")
    return "".join(parts) + "</table>"


def _html_text(text: str) -> str:
    if _SPECIAL_IN_HTML.search(text):
        return escape(" ".join(_CONTROLS.sub(" ", text).split()), quote=False)
    return text


def _paragraph(text: str) -> str:
    text = _inline(text)
    if text and not text[0].isalpha() and (opener := _BLOCK_OPENER.match(text)):
        return f"{text[: opener.end()]}\\{text[opener.end() :]}"
    return text


def _inline(text: str) -> str:
    """The text on one line, with a backslash before each character that could open or close markup."""
    text, count = _SPECIAL.subn(_escaped, text)
    if count and ("://" in text or "www." in text.lower()):
        text = _ADDRESS.sub(_address, text)
    return text.strip()


def _escaped(match: re.Match[str]) -> str:
    char = match[0]
    if not char.isprintable():
        return " "
    return char if char in "_&" and not _is_markup(match.string, match.start()) else "\\" + char


def _address(match: re.Match[str]) -> str:
    """An escaped address without its backslashes, if none is needed. Else one more keeps it from being linked.

    A `#` means nothing there, and nor does a delimiter that has no partner in the text.
    """
    if all(sign == "#" or match.string.count("\\" + sign) == 1 for sign in _ESCAPED_DELIMITER.findall(match[0])):
        bare = _ESCAPED_DELIMITER.sub(r"\1", match[0])
        if "\\" not in bare:
            return bare
    return _LINK_TRIGGER.sub(r"\\", match[0])


def _is_markup(text: str, at: int) -> bool:
    """Whether this ampersand opens an entity, or this underscore is not inside a word."""
    if text[at] == "&":
        return _ENTITY.match(text, at) is not None
    return not (0 < at < len(text) - 1 and text[at - 1].isalnum() and text[at + 1].isalnum())
