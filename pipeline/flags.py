"""Command-line flags made from the fields of a typed model, so that each option is declared once."""

import sys
from collections.abc import Callable, Collection
from contextlib import ExitStack
from functools import wraps
from typing import TYPE_CHECKING, Any

import click
import msgspec
from click.core import ParameterSource
from msgspec import inspect

from pagebeam.api import checked_options
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import checked_address, is_pipe

if TYPE_CHECKING:
    from pagebeam.sources.source import Source

Callback = Callable[..., Any]
_SCALARS = {inspect.IntType: click.INT, inspect.FloatType: click.FLOAT, inspect.StrType: click.STRING}


def flags_for(model: type[msgspec.Struct], *, skip: Collection[str] = ()) -> Callable[[Callback], Callback]:
    """Give a command a flag for each field, but for mappings and those in `skip`.

    The command gets only the flags that were typed, so that they can be laid over a job file. A field's
    `Meta(extra={"flags": [...]})` names its flags, if they are not its own name.
    """
    info = inspect.type_info(model)
    assert isinstance(info, inspect.StructType)
    flags = {field.name: flag for field in info.fields if field.name not in skip and (flag := _flag(field))}

    def decorate(callback: Callback) -> Callback:
        @wraps(callback)
        def command(**values: object) -> object:
            source = click.get_current_context().get_parameter_source
            untyped = {name for name in flags if source(name) is ParameterSource.DEFAULT}
            return callback(**{name: value for name, value in values.items() if name not in untyped})

        for flag in reversed(flags.values()):
            flag(command)
        return command

    return decorate


def extraction_flags(callback: Callback) -> Callback:
    """Give a command on one document `quiet`, and `options` from its flags laid over a job file."""

    @click.option("--config", help="A YAML job file to take options from, such as HTTP headers; flags win.")
    @click.option("--quiet", "-q", is_flag=True, help="Print errors only, not warnings.")
    @flags_for(Options, skip=["force"])  # One document is always read afresh.
    @wraps(callback)
    def command(config: str | None, **values: object) -> object:
        flags = {name: values.pop(name) for name in Options.__struct_fields__ if name in values}
        if config is not None:
            from pagebeam.pipeline.config import Job

            flags = msgspec.to_builtins(Job.without_addresses(config, **flags).only(Options))
        return callback(options=checked_options(**flags), **values)

    return command


def named_source(argument: str) -> "Source":
    """The PDF that a command's argument names: an address, `-` for standard input, or a shell's <(command)."""
    from pagebeam.sources.given_bytes import source_of

    held = click.get_current_context().with_resource(ExitStack())
    if argument == "-" and sys.stdin.isatty():
        raise UsageError("- reads a PDF from standard input, which is a terminal. Write ./- for a file of that name")
    if is_pipe(argument):
        return source_of(held.enter_context(click.open_file(argument, "rb")), held)
    return source_of(checked_address(argument), held)


def _flag(field: inspect.Field) -> Callable[[Callback], Callback] | None:
    assert isinstance(field.type, inspect.Metadata), f"{field.name} needs a description"
    kind, text = field.type.type, (field.type.extra_json_schema or {})["description"]
    name = f"--{field.name.replace('_', '-')}"
    if isinstance(kind, inspect.DictType):
        return None
    if isinstance(kind, inspect.BoolType):
        name += f"/--no-{name[2:]}" if "negatable" in (field.type.extra or {}) else ""
        return click.option(name, field.name, is_flag=True, help=text)
    if isinstance(kind, inspect.UnionType):
        kind = kind.types[0]  # The other is None.
    multiple = isinstance(kind, inspect.CollectionType)
    if isinstance(kind, inspect.CollectionType):
        kind = kind.item_type
    elif field.default and field.default is not msgspec.NODEFAULT:
        text += f"  [default: {field.default}]"
    values = (
        [member.value for member in kind.cls] if isinstance(kind, inspect.EnumType) else getattr(kind, "values", ())
    )
    names = (field.type.extra or {}).get("flags", [name])
    return click.option(
        *names, field.name, type=click.Choice(values) if values else _SCALARS[type(kind)], multiple=multiple, help=text
    )
