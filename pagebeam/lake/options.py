"""The options that say how an output is kept."""

from typing import Annotated, TypeVar

from msgspec import Meta

from pagebeam.formats.kinds import Format
from pagebeam.records.options import Options

T = TypeVar("T", bound=Options)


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
    file_mb: Annotated[float, Meta(gt=0, le=1e6, description="The size that NDJSON and Parquet files aim for.")] = 128.0

    def only(self, model: type[T]) -> T:
        """The options that a base model has, so that the others travel no further."""
        return model(**{name: getattr(self, name) for name in model.__struct_fields__})
