"""Pagebeam turns PDFs into frames and data-lake tables."""

from typing import TYPE_CHECKING

from pagebeam.api import arrow_schema, extract, read
from pagebeam.records.diagnostics import (
    Code,
    Diagnostic,
    DocumentError,
    JobError,
    PartialDocumentWarning,
    Severity,
    UsageError,
)
from pagebeam.records.frames import Footer, Frame, Header, Page
from pagebeam.records.options import Options
from pagebeam.version import __version__

if TYPE_CHECKING:
    from pagebeam.extraction.document import Document

__all__ = [
    "Code",
    "Diagnostic",
    "Document",
    "DocumentError",
    "Footer",
    "Frame",
    "Header",
    "JobError",
    "Options",
    "Page",
    "PartialDocumentWarning",
    "Severity",
    "UsageError",
    "__version__",
    "arrow_schema",
    "extract",
    "read",
]


def __getattr__(name: str) -> object:
    """`Document` brings assembly with it, which the command would wait for before it starts its first child."""
    if name != "Document":
        raise AttributeError(f"module 'pagebeam' has no attribute {name!r}")
    from pagebeam.extraction.document import Document

    return Document
