"""What corpus builders filter on: a document's language, and a hash of its text for finding duplicates."""

import hashlib
import re
import unicodedata

from pagebeam.records.frames import Page
from pagebeam.records.page import BlockKind

# The language is that of a sample, which is complete early enough for streamed chunks to carry it too.
SAMPLE_PAGES = 32
SAMPLE_CHARS = 1000  # Of each page.
LEAST_CHARS = 40  # The detector is often sure of a few words, and wrong.
LEAST_SHARE = 60  # Of the sample, in percent, that must be in the language.
_NOT_BODY = (BlockKind.HEADER, BlockKind.FOOTER, BlockKind.WATERMARK)
_NOT_WORDS = (*_NOT_BODY, BlockKind.CODE, BlockKind.FORMULA)
_ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "sr-ME": "sr"}  # Where the detector's own differ.
_REFUSED = re.compile(r"[\x00-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe-\U0010ffff]")  # By the detector, or of no use to it.
_FOLD_ASCII = bytes.maketrans(b"\t\n\v\f\r", b"     ").lower()  # To lower case, and all white space to spaces.
_SPACES = re.compile(b"  +")


class LanguageSample:
    """Takes a document's pages in order, and keeps the longest blocks of the first ones that have text."""

    def __init__(self) -> None:
        self._texts: list[str] = []

    @property
    def is_complete(self) -> bool:
        return len(self._texts) == SAMPLE_PAGES

    def add(self, page: Page) -> None:
        if not self.is_complete:
            blocks = [block for block in page.blocks if block.kind not in _NOT_WORDS]
            blocks.sort(key=lambda block: (block.kind is BlockKind.TABLE, -len(block.text)))
            if text := " ".join([block.text for block in blocks])[:SAMPLE_CHARS].strip():
                self._texts.append(text)

    def language(self) -> str | None:
        """Its ISO 639-1 code, or None if the sample is short, mixed, or in a language that has none."""
        if len((text := _REFUSED.sub(" ", " ".join(self._texts))).encode()) < LEAST_CHARS:
            return None
        import pycld2

        is_reliable, _, ((_, code, percent, _), *_) = pycld2.detect(text, isPlainText=True)
        code = _ISO_CODES.get(code, code)
        return str(code) if is_reliable and percent >= LEAST_SHARE and len(code) == 2 and code != "un" else None


class TextHash:
    """Takes a document's pages in order. Case, compatibility forms, white space and running text make no difference."""

    def __init__(self) -> None:
        self._digest = hashlib.sha256()
        self._has_text = False

    def add(self, page: Page) -> None:
        texts = [block.text for block in page.blocks if block.kind not in _NOT_BODY]
        folded = [text if text.isascii() else unicodedata.normalize("NFKC", text).casefold() for text in texts]
        if words := b" ".join(map(str.encode, folded)).translate(_FOLD_ASCII).strip():
            self._digest.update((_SPACES.sub(b" ", words) if b"  " in words else words) + b" ")
            self._has_text = True

    def result(self) -> str | None:
        return self._digest.hexdigest()[:32] if self._has_text else None
