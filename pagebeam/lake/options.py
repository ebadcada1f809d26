"""The options that say how an output is kept."""

from typing import Annotated, Self, TypeVar

from msgspec import Meta
from msgspec.structs import asdict

from pagebeam.formats.registry import Format
from pagebeam.records.options import Options

T = TypeVar("T", bound=Options)

# These shape pages, so a writer cannot choose them: the ledger would record what was never done.
EXTRACTION_ONLY = ("pages", "ocr", "ocr_engine", "ocr_lang", "attachment_data")


class LakeOptions(Options, frozen=True, kw_only=True):
    """The extraction options, and what to write."""

    formats: Annotated[
        list[Format],
        Meta(
            description="A format to write; repeat it for more. An output keeps those it has.  [default: ndjson]",
            extra={"flags": ["--format"]},
        ),
    ] = []
    retry_failed: Annotated[bool, Meta(description="Extract every failed, partial or stale document again.")] = False
    forget: Annotated[
        list[str], Meta(description="An input or manifest that has moved or gone, whose documents are to be removed.")
    ] = []
    allow_mass_removal: Annotated[
        bool, Meta(description="Let --prune remove more than 20 documents and a tenth of an input.")
    ] = False
    file_mb: Annotated[float, Meta(gt=0, le=1e6, description="The size that NDJSON and Parquet files aim for.")] = 128.0
    # Not an option: the names of the options that the user set. The others keep the values that the output remembers.
    given: frozenset[str] = frozenset()

    @classmethod
    def checked(cls, **values: object) -> Self:
        return super().checked(**values | {"given": list(values)})

    def laid_over(self, extraction: Options | None) -> Self:
        """The given options, over those that some documents were extracted with.

        The extraction's count as given if they shaped the pages, or were not left at their defaults.
        """
        defaults, used = asdict(Options()), asdict(extraction) if extraction else {}
        given = {name: value for name, value in used.items() if value != defaults[name] or name in EXTRACTION_ONLY}
        return self.checked(**given | {name: getattr(self, name) for name in self.given})

    def only(self, model: type[T]) -> T:
        """The options that a base model has, so that the others travel no further."""
        return model(**{name: getattr(self, name) for name in model.__struct_fields__})
