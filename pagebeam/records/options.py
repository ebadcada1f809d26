"""The extraction options. Each is declared here once, for flags, job files and Python."""

import os
import re
from enum import StrEnum
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct

from pagebeam.records.diagnostics import UsageError
from pagebeam.records.selection import parse_pages


class OcrMode(StrEnum):
    AUTO = "auto"
    NEVER = "never"
    ALWAYS = "always"


class OcrEngineName(StrEnum):
    TESSERACT = "tesseract"
    PPOCR = "ppocr"


_ON_OR_OFF = {"negatable": True}  # An output remembers these, so each needs a --no-... flag.
_ADVICE = {
    "ocr_engine": f"; write one of {', '.join(OcrEngineName)}",
    "ocr": f"; write one of {', '.join(OcrMode)}",
    "pages": "; write them as in '1-5,7,12-'",
}


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """How documents are fetched and read. Mappings have no flag: they come from a job file or from Python."""

    pages: Annotated[str | None, Meta(description="Pages to read, from 1, such as 1-5,7,12-; or all.")] = None
    ocr: Annotated[OcrMode, Meta(description="Which pages OCR reads.")] = OcrMode.AUTO
    ocr_engine: Annotated[OcrEngineName, Meta(description="What reads them.")] = OcrEngineName.TESSERACT
    ocr_models: Annotated[str | None, Meta(description="A folder or URI with the models of ppocr.")] = None
    ocr_lang: Annotated[str, Meta(description="Tesseract's languages, such as eng+deu.")] = "eng"
    password_file: Annotated[str | None, Meta(description="A file or URI with one candidate password a line.")] = None
    keep_headers: Annotated[
        bool, Meta(description="Keep running headers and footers in Markdown and text.", extra=_ON_OR_OFF)
    ] = False
    attachment_data: Annotated[bool, Meta(description="Include the bytes of embedded files.", extra=_ON_OR_OFF)] = False
    chunk_chars: Annotated[int, Meta(ge=100, description="The most characters in a retrieval chunk.")] = 2000
    chunk_tokens: Annotated[int, Meta(ge=0, description="The most tokens in a chunk; 0 counts characters instead.")] = 0
    chunk_tokenizer: Annotated[
        str | None, Meta(description="Whose tokens: a model's name on Hugging Face, or a tokenizer.json.")
    ] = None
    chunk_overlap: Annotated[
        int, Meta(ge=0, description="The most characters, or tokens, that a chunk repeats from the one before.")
    ] = 0
    workers: Annotated[int, Meta(ge=0, description="Processes that read pages; 0 is one for each usable core.")] = 0
    window_pages: Annotated[int, Meta(ge=0, description="Pages in one task; 0 lets Pagebeam choose.")] = 0
    cache: Annotated[str | None, Meta(description="A folder or URI that keeps extracted pages for later runs.")] = None
    force: Annotated[bool, Meta(description="Extract every document afresh, whatever the output or cache has.")] = False

    page_timeout: Annotated[float, Meta(gt=0, description="Seconds to read one page, network waits apart.")] = 60.0
    ocr_timeout: Annotated[float, Meta(gt=0, description="Seconds to OCR one page.")] = 300.0
    max_memory_mb: Annotated[
        int, Meta(ge=128, description="Memory of one process while it reads or writes a page.")
    ] = 800
    max_download_mb: Annotated[int, Meta(ge=1, description="Size of a file that must be downloaded whole.")] = 4096
    max_megapixels: Annotated[int, Meta(ge=1, description="Size of one page's image for OCR.")] = 40
    max_pages: Annotated[int, Meta(ge=1, description="Pages in one document.")] = 1_000_000
    max_depth: Annotated[int, Meta(ge=1, le=200, description="Nesting of an outline or a form.")] = 64

    request_timeout: Annotated[float, Meta(gt=0, description="Seconds for one network request.")] = 120.0
    download_timeout: Annotated[float, Meta(gt=0, description="Seconds for one whole download.")] = 1800.0
    retries: Annotated[int, Meta(ge=0, description="Further tries of a request that may pass.")] = 4
    host_connections: Annotated[int, Meta(ge=1, description="Connections to one web host, for each worker.")] = 6
    storage_options: Annotated[
        dict[str, dict[str, Any]], Meta(description="fsspec's options by scheme. ${NAME} is read on the worker.")
    ] = {}
    http_headers: Annotated[
        dict[str, dict[str, str]], Meta(description="HTTP headers by origin. ${NAME} is read on the worker.")
    ] = {}

    def __post_init__(self) -> None:
        if self.pages is not None:
            parse_pages(self.pages)

    @classmethod
    def checked(cls, **values: object) -> Self:
        """Build from what a user typed, or raise a UsageError that names the wrong key or value."""
        plain = {key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in values.items()}
        if type(plain.get("pages")) is int:  # As YAML reads `pages: 7`.
            plain["pages"] = str(plain["pages"])
        if plain.get("pages") == "all":
            plain["pages"] = None
        if isinstance(tokenizer := plain.get("chunk_tokenizer"), str) and os.path.exists(tokenizer):
            plain["chunk_tokenizer"] = os.path.abspath(tokenizer)  # An output remembers it, for runs from any folder.
        try:
            return msgspec.convert(plain, cls, strict=False)
        except msgspec.ValidationError as error:
            message = str(error).replace("Object contains unknown field", "Unknown option")
            message = re.sub(r"(.*) - at `\$\.(.*)`", r"\2: \1", message)
            raise UsageError(message + _ADVICE.get(message.partition(":")[0], "")) from None
