"""The one encoding of records that cross a shuffle, and a join that uses it."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import apache_beam as beam
from msgspec import Struct, msgpack

from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options


class StructCoder(beam.coders.Coder):
    """MessagePack, read back as one type. An object among the storage options, such as credentials, is pickled."""

    def __init__(self, kind: Any) -> None:
        self._kind = kind

    def encode(self, value: object) -> bytes:
        return msgpack.encode(value, order="deterministic", enc_hook=lambda other: msgpack.Ext(0, pickle.dumps(other)))

    def decode(self, encoded: bytes) -> Any:
        return msgpack.decode(encoded, type=self._kind, ext_hook=lambda _, data: pickle.loads(data))

    def is_deterministic(self) -> bool:
        return True

    def to_type_hint(self) -> Any:
        return self._kind

    @classmethod
    def from_type_hint(cls, typehint: type[Struct], _registry: Any) -> "StructCoder":
        return cls(typehint)


OPTIONS = StructCoder(Options)


def only_options(encoded: Iterable[bytes]) -> Options | None:
    """The options that some documents share. They are compared encoded, as credentials may not equal their copies."""
    if len(distinct := set(encoded)) > 1:
        raise UsageError("WriteFrames was given documents that were extracted with different options")
    return OPTIONS.decode(distinct.pop()) if distinct else None


def register(*kinds: type[Struct]) -> None:
    for kind in kinds:
        beam.coders.registry.register_coder(kind, StructCoder)


class GroupRecords(beam.PTransform):
    """Groups one collection of each of `kinds`. Gives each key, then a list of each kind.

    `keyed(element, *args)` gives pairs of a key and a record. CoGroupByKey would pickle each, at three times the cost.
    """

    def __init__(self, kinds: Sequence[Any], keyed: Callable[..., Iterable[tuple[str, Any]]], *args: object) -> None:
        super().__init__()
        self._coders = list(map(StructCoder, kinds))
        self._keyed = keyed
        self._args = args

    def expand(self, collections: Any) -> beam.PCollection:
        encoded = [
            records | f"Key{index}" >> beam.FlatMap(_encoded, index, self._coders[index], self._keyed, *self._args)
            for index, records in enumerate(collections)
        ]
        return encoded | beam.Flatten() | beam.GroupByKey() | "Decode" >> beam.Map(_decoded, self._coders)


def _encoded(element: Any, index: int, coder: Any, keyed: Any, *args: Any) -> Iterable[tuple[str, tuple[int, bytes]]]:
    return [(key, (index, coder.encode(record))) for key, record in keyed(element, *args)]


def _decoded(group: tuple[str, Iterable[tuple[int, bytes]]], coders: Any) -> Any:
    key, encoded = group
    records: list[list[object]] = [[] for _ in coders]
    for index, data in encoded:
        records[index].append(coders[index].decode(data))
    return key, *records
