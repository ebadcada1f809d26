"""A join of collections of records."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import apache_beam as beam
import msgspec


class GroupRecords(beam.PTransform):
    """Groups one collection of each of `kinds` by `key(record, *args)`. Gives each key, then a list of each kind.

    Records travel as MessagePack. CoGroupByKey would pickle each one by itself, at three times the cost.
    """

    def __init__(self, kinds: Sequence[type[msgspec.Struct]], key: Callable[..., str], *args: object) -> None:
        super().__init__()
        self._kinds = kinds
        self._key = key
        self._args = args

    def expand(self, collections: Any) -> beam.PCollection:
        keyed = [
            records | f"Key{index}" >> beam.Map(_encoded, index, self._key, *self._args)
            for index, records in enumerate(collections)
        ]
        return keyed | beam.Flatten() | beam.GroupByKey() | "Decode" >> beam.Map(_decoded, self._kinds)


def _encoded(record: Any, index: int, key: Any, *args: Any) -> tuple[str, tuple[int, bytes]]:
    return key(record, *args), (index, msgspec.msgpack.encode(record))


def _decoded(group: tuple[str, Iterable[tuple[int, bytes]]], kinds: Any) -> Any:
    key, encoded = group
    records: list[list[object]] = [[] for _ in kinds]
    for index, data in encoded:
        records[index].append(msgspec.msgpack.decode(data, type=kinds[index]))
    return key, *records
