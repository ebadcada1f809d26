"""Parquet rows that an earlier version wrote, in today's schema."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
from msgspec import NODEFAULT, Struct, inspect

from pagebeam.formats.arrow import schema_of


def upgraded(batch: pa.RecordBatch, record: type[Struct]) -> pa.RecordBatch:
    """A field that the rows lack gets its default, unless the record's `derived_columns` works it out from the row."""
    schema = schema_of(record)
    if batch.schema.equals(schema):
        return batch
    derived: Mapping[str, Any] = getattr(record, "derived_columns", {})
    if missing := derived.keys() - set(batch.schema.names):
        old_rows = batch.to_pylist()
        for name in missing:
            batch = batch.append_column(name, pa.array(map(derived[name], old_rows), schema.field(name).type))
    rows = _widened(batch.to_struct_array(), pa.struct(schema), inspect.type_info(record))
    return pa.RecordBatch.from_struct_array(rows)


def _widened(array: pa.Array, wanted: pa.DataType, kind: Any) -> pa.Array:
    """The array with the fields that its records have gained, at any depth. `kind` is msgspec's account of its type."""
    if array.type.equals(wanted):
        return array
    if isinstance(kind, inspect.UnionType):
        kind = next(member for member in kind.types if not isinstance(member, inspect.NoneType))
    if pa.types.is_struct(wanted):
        old, fields = (
            dict(zip(array.type.names, array.flatten(), strict=True)),
            {each.name: each for each in kind.fields},
        )
        arrays = [
            _widened(old[each.name], each.type, fields[each.name].type)
            if each.name in old
            else pa.array([_default(fields[each.name])] * len(array), each.type)
            for each in wanted
        ]
        return pa.StructArray.from_arrays(arrays, fields=list(wanted))
    if pa.types.is_list(wanted):
        offsets = pa.array(array.offsets.to_pylist(), pa.int32())  # pyarrow takes no slice of offsets with a mask.
        items = _widened(array.values, wanted.value_type, kind.item_type)
        return pa.ListArray.from_arrays(offsets, items, wanted, mask=array.is_null())
    return array.cast(wanted)


def _default(field: inspect.Field) -> object:
    return field.default if field.default_factory is NODEFAULT else field.default_factory()
