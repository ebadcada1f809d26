"""Typed records as Arrow columns. The schema is derived from the records' annotations."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, chain
from typing import Any

import pyarrow as pa
from msgspec import NODEFAULT, Struct, inspect
from msgspec.structs import astuple

LEADING_COLUMNS = ("document_id", "uri")
_SCALARS = {
    inspect.BoolType: pa.bool_(),
    inspect.IntType: pa.int64(),
    inspect.FloatType: pa.float64(),
    inspect.StrType: pa.string(),
    inspect.EnumType: pa.string(),
    inspect.BytesType: pa.binary(),
}


@cache
def schema_of(record: type[Struct]) -> pa.Schema:
    fields = _field("", inspect.type_info(record)).type
    return pa.schema(sorted(fields, key=lambda field: field.name not in LEADING_COLUMNS))


def record_batch(records: Sequence[Struct]) -> pa.RecordBatch:
    """A row for each record. All are of one type."""
    schema = schema_of(type(records[0]))
    columns = dict(zip(records[0].__struct_fields__, zip(*map(astuple, records), strict=True), strict=True))
    return pa.RecordBatch.from_arrays([_array(columns[field.name], field.type) for field in schema], schema=schema)


def upgraded(batch: pa.RecordBatch, record: type[Struct]) -> pa.RecordBatch:
    """Rows that an earlier version wrote, in today's schema.

    A field that they lack gets its default, unless the record's `derived_columns` works it out from the others.
    """
    schema = schema_of(record)
    if batch.schema.equals(schema):
        return batch
    derived: Mapping[str, Any] = getattr(record, "derived_columns", {})
    for name in derived.keys() - set(batch.schema.names):
        values = list(map(derived[name], batch.to_pylist()))
        batch = batch.append_column(name, pa.array(values, schema.field(name).type))
    rows = _widened(batch.to_struct_array(), inspect.type_info(record))
    return pa.RecordBatch.from_arrays([rows.field(name) for name in schema.names], schema=schema)


def _field(name: str, kind: inspect.Type) -> pa.Field:
    if isinstance(kind, inspect.UnionType):
        return _field(name, _without_none(kind)).with_nullable(True)
    if isinstance(kind, inspect.StructType):
        arrow_type = pa.struct([_field(field.name, field.type) for field in kind.fields])
    elif isinstance(kind, inspect.DictType):
        arrow_type = pa.map_(_field("key", kind.key_type), _field("value", kind.value_type))
    elif isinstance(kind, inspect.CollectionType | inspect.TupleType):
        arrow_type = pa.list_(_field("element", _item_type(kind)))
    else:
        arrow_type = _SCALARS[type(kind)]
    return pa.field(name, arrow_type, nullable=False)


def _array(values: Sequence[Any], arrow_type: pa.DataType) -> pa.Array:
    """pyarrow converts all but records, which are taken apart a column at a time. None of those is ever null."""
    if pa.types.is_struct(arrow_type):
        columns = zip(*map(astuple, values), strict=True) if values else [()] * arrow_type.num_fields
        arrays = [_array(column, field.type) for column, field in zip(columns, arrow_type, strict=True)]
        return pa.StructArray.from_arrays(arrays, type=arrow_type)
    if pa.types.is_list(arrow_type) and pa.types.is_struct(arrow_type.value_type):
        offsets = pa.array([0, *accumulate(len(items or ()) for items in values)], pa.int32())
        items = _array(list(chain.from_iterable(filter(None, values))), arrow_type.value_type)
        nulls = pa.array([items is None for items in values], pa.bool_())
        return pa.ListArray.from_arrays(offsets, items, arrow_type, mask=nulls)
    return pa.array(values, arrow_type)


def _widened(array: pa.Array, kind: inspect.Type) -> pa.Array:
    """The array with the fields that its records have gained, at any depth."""
    kind, wanted = _without_none(kind), _field("", kind).type
    if array.type.equals(wanted):
        return array
    if isinstance(kind, inspect.StructType):
        old = dict(zip(array.type.names, array.flatten(), strict=True))
        arrays = [
            _widened(old[field.name], field.type) if field.name in old else _defaults(field, len(array))
            for field in kind.fields
        ]
        return pa.StructArray.from_arrays(arrays, type=wanted)
    if isinstance(kind, inspect.CollectionType | inspect.TupleType):
        offsets = pa.array(array.offsets.to_pylist(), pa.int32())  # pyarrow takes no slice of offsets with a mask.
        return pa.ListArray.from_arrays(offsets, _widened(array.values, _item_type(kind)), wanted, mask=array.is_null())
    return array.cast(wanted)


def _defaults(field: inspect.Field, length: int) -> pa.Array:
    value = field.default if field.default_factory is NODEFAULT else field.default_factory()
    return _array([value] * length, _field("", field.type).type)


def _without_none(kind: inspect.Type) -> inspect.Type:
    members = kind.types if isinstance(kind, inspect.UnionType) else [kind]
    (member,) = [member for member in members if not isinstance(member, inspect.NoneType)]
    return member


def _item_type(kind: inspect.CollectionType | inspect.TupleType) -> inspect.Type:
    return kind.item_types[0] if isinstance(kind, inspect.TupleType) else kind.item_type
