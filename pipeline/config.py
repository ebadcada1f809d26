"""A job: what to read, where to write and on which engine, from a YAML file and flags."""

from collections import Counter
from enum import StrEnum
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta

from pagebeam.inputs.reader import read_bytes
from pagebeam.lake.options import LakeOptions
from pagebeam.records.diagnostics import ExtractionError, UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import checked_address, masked
from pagebeam.sources.secrets import resolved

LISTS = ("inputs", "formats", "forget", "beam_options")  # A single value may stand for each.
# Each of these may have ${NAME} in it.
ADDRESSES = ("inputs", "manifest", "output", "forget", "cache", "password_file", "ocr_models")


class Runner(StrEnum):
    """Each has a module of its name in `pagebeam.runners`."""

    DIRECT = "direct"
    FLINK = "flink"
    DATAFLOW = "dataflow"


class Job(LakeOptions, frozen=True, kw_only=True):
    """All that `pagebeam run` takes. Its inputs may hold secrets, so no graph gets the whole of it."""

    inputs: Annotated[list[str], Meta(description="Files, folders, globs and URLs.")] = []
    manifest: Annotated[
        str | None, Meta(description="A list of addresses, or a CSV, JSON or Parquet file with a uri column.")
    ] = None
    output: Annotated[str, Meta(description="The folder or URI to write to.", extra={"flags": ["-o", "--output"]})] = ""
    runner: Annotated[str, Meta(description="direct, flink or dataflow.")] = Runner.DIRECT.value
    beam_options: Annotated[list[str], Meta(description="Beam's own flags for a cluster, as after `--`.")] = []
    prune: Annotated[bool, Meta(description="Remove documents that have vanished from these inputs.")] = False
    dry_run: Annotated[bool, Meta(description="Say what would be done, and write nothing.")] = False
    max_failed: Annotated[
        float, Meta(ge=0, le=1, description="The share of partial or failed documents, such as 0.01, that exits 0.")
    ] = 0.0
    commit_documents: Annotated[int, Meta(ge=1, description="Documents in one commit of the direct runner.")] = 5000
    part_documents: Annotated[
        int, Meta(ge=1, description="Documents in one commit of a cluster. A large file counts once for each MB.")
    ] = 250_000
    parts: Annotated[
        int,
        Meta(ge=0, description="Run as one cluster job of at most this many commits, which needs no watching."),
    ] = 0

    @classmethod
    def load(cls, config: str | None, **flags: Any) -> Self:
        """Lay flags over a job file. Beam's flags add to the file's, and the others replace them."""
        values = {} if config is None else read_config(config)
        values |= {key: resolved(values[key]) for key in ADDRESSES if key in values and key not in flags}
        beam_options = [*values.get("beam_options", ()), *flags.pop("beam_options", ())]
        return cls.checked(**values | flags | {"beam_options": beam_options})

    @classmethod
    def without_addresses(cls, config: str | None, **flags: Any) -> Self:
        """For a command that names its own address, and so needs none of the job's, nor their variables."""
        return cls.load(config, inputs=[], manifest=None, output="", forget=[], **flags)

    @property
    def chosen_runner(self) -> Runner:
        """The runner, which may also be given by Beam's name for it."""
        try:
            return Runner(self.runner.lower().removesuffix("runner"))
        except ValueError:
            raise UsageError(f"runner: {self.runner!r} is not one of {', '.join(Runner)}") from None


def read_config(uri: str) -> dict[str, Any]:
    """A job file's keys and values. A key may be spelled as its flag is, and one with no value is left out."""
    import yaml

    try:
        text = read_bytes(checked_address(uri), Options())
        values = msgspec.yaml.decode(text, type=dict[str, Any] | None) or {}
    except ExtractionError as error:
        raise UsageError(f"cannot read the job file {masked(uri)}: {error.message}") from None
    except msgspec.ValidationError:
        raise UsageError(f"the job file {masked(uri)} must have lines of `key: value`") from None
    except msgspec.DecodeError as error:
        raise UsageError(f"the job file {masked(uri)} is not YAML: {_without_excerpts(str(error))}") from None
    tree = yaml.compose(text) if values else None
    keys = Counter(_field(key.value) for key, _ in (tree.value if tree else ()))
    if repeated := [key for key, count in keys.items() if count > 1]:  # YAML would drop all but the last.
        raise UsageError(f"the job file {masked(uri)} has `{repeated[0]}` twice")
    given = {_field(key): value for key, value in values.items() if value is not None}
    return given | {key: [given[key]] for key in LISTS if isinstance(given.get(key), str)}


def _field(key: str) -> str:
    name = key.replace("-", "_")
    return f"{name}s" if f"{name}s" in LISTS else name


def _without_excerpts(message: str) -> str:
    """PyYAML quotes the line at fault, which may hold a secret."""
    lines = [line.strip() for line in message.splitlines() if not line.startswith("    ")]
    return " ".join(lines).replace('in "<byte string>", ', "at ").rstrip(":")
