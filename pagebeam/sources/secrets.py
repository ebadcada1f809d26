"""Credentials: read from the worker's environment, and kept out of a job's graph."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_secret_name, masked

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_PLAIN_HEADERS = ("accept", "accept-language", "from", "referer", "user-agent")
_TOKEN_METHODS = ("anon", "browser", "cache", "cloud", "google_default")  # gcsfs's names for ways to sign in.


def resolved(value: Any) -> Any:
    """A setting, or a mapping or list of them, with each ${NAME} replaced from this process's environment."""
    if isinstance(value, Mapping):
        return {key: resolved(item) for key, item in value.items()}
    if isinstance(value, list):
        return [resolved(item) for item in value]
    return _VARIABLE.sub(_environment_value, value) if isinstance(value, str) else value


def refuse_literal_secrets(options: Options, addresses: Iterable[str]) -> None:
    """Raise a UsageError if a graph that holds these would show a secret to whoever can see the job."""
    for address in filter(None, [*addresses, options.cache, options.password_file, options.ocr_models]):
        if masked(address) != address:
            raise UsageError(
                f"{masked(address)} holds a secret, which the job's graph would show. "
                "List such addresses in a manifest, or give the credentials as storage_options or http_headers"
            )
    headers = (
        (f"http_headers.{masked(origin)}.{name}", value)
        for origin, values in options.http_headers.items()
        for name, value in values.items()
        if name.lower() not in _PLAIN_HEADERS
    )
    for name, value in (*headers, *_secret_settings("storage_options", options.storage_options)):
        if not _VARIABLE.search(value):
            raise UsageError(
                f"{name} is written out, and the job's graph would show it. "
                "Write ${NAME} instead, and set that variable on the workers"
            )


def _secret_settings(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _secret_settings(f"{name}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from _secret_settings(name, item)
    elif type(value) is int and name.endswith(("password", "secret")):  # As YAML reads one of digits.
        yield name, str(value)
    elif isinstance(value, str) and value not in _TOKEN_METHODS and not value.endswith(".json"):
        named_so = is_secret_name(name) and not name.endswith("signature_version")
        if named_so or name.endswith("connection_string") or masked(value) != value:
            yield name, value


def _environment_value(match: re.Match[str]) -> str:
    if match[1] not in os.environ:
        raise UsageError(f"The environment variable {match[1]}, which the options name, is not set")
    return os.environ[match[1]].strip()  # A secret that was read from a file ends with a newline.
