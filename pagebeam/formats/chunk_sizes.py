"""How the size of a chunk is counted: in characters, or in the tokens of an embedding model."""

import os
from bisect import bisect
from functools import cache
from typing import TYPE_CHECKING

from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

FEWEST_TOKENS = 16
_LONGEST_TOKEN = 12  # Characters, on average. It bounds how much of a long text is encoded to find one cut.


class Characters:
    """`limit` is the room for a chunk's text, and `overlap` how much of it may repeat the chunk before."""

    def __init__(self, limit: int, overlap: int = 0) -> None:
        if 2 * overlap > limit:
            raise UsageError(f"chunk_overlap: {overlap} is more than half of a chunk, which holds {limit}")
        self.limit, self.overlap = limit, overlap
        self.block_gap, self.line_gap = (self.size(f"a{gap}a") - 2 * self.size("a") for gap in ("\n\n", "\n"))

    def size(self, text: str) -> int:
        return len(text)

    def fitting_end(self, text: str, start: int, room: int) -> int:
        """How far from `start` the text may go in so much room."""
        return min(len(text), start + room)

    def fitting_start(self, text: str, room: int) -> int:
        """Where the longest ending of the text starts that fits in so much room."""
        return max(0, len(text) - room)


class Tokens(Characters):
    """The tokens that the model puts round every text are taken off the limit."""

    def __init__(self, tokenizer: "CompiledTokenizer", limit: int, overlap: int = 0) -> None:
        self._tokenizer = tokenizer
        super().__init__(limit - len(tokenizer.encode("")), overlap)

    def size(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False))

    def fitting_end(self, text: str, start: int, room: int) -> int:
        lengths = range(1, min(len(text) - start, room * _LONGEST_TOKEN) + 1)
        return start + bisect(lengths, room, key=lambda length: self.size(text[start : start + length]))

    def fitting_start(self, text: str, room: int) -> int:
        lengths = range(1, min(len(text), room * _LONGEST_TOKEN) + 1)
        return len(text) - bisect(lengths, room, key=lambda length: self.size(text[-length:]))


def sizes_for(options: Options) -> Characters:
    """Raises a UsageError if the options disagree, or the tokenizer cannot be had."""
    if not options.chunk_tokens:
        return Characters(options.chunk_chars, options.chunk_overlap)
    if options.chunk_tokens < FEWEST_TOKENS:
        raise UsageError(f"chunk_tokens: write {FEWEST_TOKENS} or more, or 0 to count characters")
    if not options.chunk_tokenizer:
        raise UsageError("chunk_tokens needs chunk_tokenizer: a model's name on Hugging Face, or its tokenizer.json")
    return Tokens(_tokenizer(options.chunk_tokenizer), options.chunk_tokens, options.chunk_overlap)


@cache
def _tokenizer(name: str) -> "CompiledTokenizer":
    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise UsageError("chunk_tokens needs the tokenizers library: install Pagebeam's `tokens` extra") from None
    path = os.path.join(name, "tokenizer.json") if os.path.isdir(name) else name
    is_file = os.path.isabs(path) or path.endswith(".json")
    try:
        tokenizer = Tokenizer.from_file(path) if is_file else Tokenizer.from_pretrained(name)
        tokenizer.padding = tokenizer.truncation = None  # A model's file may ask for both, which would falsify a count.
        return tokenizer.compile()
    except Exception as error:  # The file system, the hub and the parser each have their own.
        cause = str(error).strip().partition("\n")[0]
        raise UsageError(f"chunk_tokenizer: cannot load {name}: {cause}") from None
