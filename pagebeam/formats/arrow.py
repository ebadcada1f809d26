"""Typed records as Arrow columns. The schema is derived from the records' annotations.

Each value is copied straight into its column's buffer. The same through `pyarrow.array`, a column at a time, makes a
run to Parquet about 5% slower.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

import cython
import pyarrow as pa
from cython.cimports.cpython.bytearray import PyByteArray_AS_STRING, PyByteArray_Resize
from cython.cimports.cpython.bytes import PyBytes_AsString
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.string import memcpy
from msgspec import Struct, inspect
from msgspec.structs import astuple

LEADING_COLUMNS = ("document_id", "uri")
_type_info = cache(inspect.type_info)


@cython.final
@cython.cclass
class _Buffer:
    data: bytearray
    size: cython.Py_ssize_t
    capacity: cython.Py_ssize_t
    start: cython.p_char

    def __init__(self) -> None:
        self.data = bytearray()
        self._grow(64)

    @cython.cfunc
    def _grow(self, capacity: cython.Py_ssize_t) -> None:
        PyByteArray_Resize(self.data, capacity)
        self.start, self.capacity = PyByteArray_AS_STRING(self.data), capacity

    @cython.cfunc
    @cython.inline
    def extend(self, length: cython.Py_ssize_t) -> cython.p_char:
        """Makes room for so many more bytes, and says where they go."""
        if self.size + length > self.capacity:
            self._grow(2 * (self.size + length))
        self.size += length
        return self.start + self.size - length  # type: ignore[operator, return-value]

    @cython.cfunc
    @cython.inline
    def put_offset(self, offset: cython.int) -> None:
        cython.cast(cython.p_int, self.extend(4))[0] = offset

    @cython.cfunc
    @cython.inline
    def put_bit(self, index: cython.size_t, bit: cython.bint) -> None:
        if index % 8 == 0:
            self.extend(1)[0] = 0
        self.start[index // 8] |= bit << index % 8

    def take(self) -> Any:
        """A copy for Arrow, without the spare room. The buffer starts again."""
        size, self.size = self.size, 0
        return pa.py_buffer(self.data[:size])


@cython.cclass
class _Column:
    """An Arrow array in the making."""

    type: Any
    length: cython.Py_ssize_t
    nullable: cython.bint
    blank: object  # What stands in a null's place.
    valid: _Buffer
    values: _Buffer
    offsets: _Buffer
    children: list[Any]

    def __init__(self, type: Any, blank: object, children: list[Any]) -> None:
        self.type = type
        self.blank = blank
        self.children = children
        self.valid, self.values, self.offsets = _Buffer(), _Buffer(), _Buffer()
        self.offsets.put_offset(0)

    @cython.cfunc
    @cython.inline
    def add(self, value: Any) -> None:
        if self.nullable:
            self.valid.put_bit(self.length, value is not None)
            if value is None:
                value = self.blank
        self.put(value)
        self.length += 1

    @cython.cfunc
    def put(self, value: Any) -> None:
        raise NotImplementedError

    @cython.cfunc
    def size(self) -> cython.Py_ssize_t:
        size: cython.Py_ssize_t = self.values.size + self.offsets.size
        child: _Column
        for child in self.children:
            size += child.size()
        return size

    def field(self, name: str) -> Any:
        return pa.field(name, self.type, self.nullable)

    def take(self) -> Any:
        """The array of the values so far. The column starts again."""
        buffers = [self.valid.take() if self.nullable else None, *self.layout()]
        children = [child.take() for child in self.children]
        length, self.length, self.offsets.size = self.length, 0, 0
        self.offsets.put_offset(0)
        return pa.Array.from_buffers(self.type, length, buffers, children=children or None)

    def layout(self) -> list[Any]:
        """The buffers that Arrow wants for this type, after the validity bits."""
        return [self.values.take()]


@cython.cclass
class _Bools(_Column):
    @cython.cfunc
    def put(self, value: Any) -> None:
        self.values.put_bit(self.length, value)


@cython.cclass
class _Ints(_Column):
    @cython.cfunc
    def put(self, value: Any) -> None:
        cython.cast(cython.p_longlong, self.values.extend(8))[0] = value


@cython.cclass
class _Floats(_Column):
    @cython.cfunc
    def put(self, value: Any) -> None:
        cython.cast(cython.p_double, self.values.extend(8))[0] = value


@cython.cclass
class _Blobs(_Column):
    """Strings or bytes."""

    @cython.cfunc
    def put(self, value: Any) -> None:
        length: cython.Py_ssize_t = 0
        if isinstance(value, bytes):
            memcpy(self.values.extend(len(value)), PyBytes_AsString(value), len(value))
        else:
            utf8 = PyUnicode_AsUTF8AndSize(value, cython.address(length))
            memcpy(self.values.extend(length), utf8, length)
        self.offsets.put_offset(self.values.size)

    def layout(self) -> list[Any]:
        return [self.offsets.take(), self.values.take()]


@cython.cclass
class _Lists(_Column):
    """Lists, tuples, or mappings as lists of pairs."""

    @cython.cfunc
    def put(self, value: Any) -> None:
        items: _Column = cython.cast(_Column, self.children[0])
        for item in value.items() if isinstance(value, dict) else value:
            items.add(item)
        self.offsets.put_offset(items.length)

    def layout(self) -> list[Any]:
        return [self.offsets.take()]


@cython.cclass
class _Structs(_Column):
    """Records, or a mapping's pairs."""

    @cython.cfunc
    def put(self, value: Any) -> None:
        values: tuple[Any, ...] = value if isinstance(value, tuple) else astuple(value)
        for index in range(len(values)):
            cython.cast(_Column, self.children[index]).add(values[index])

    def layout(self) -> list[Any]:
        return []


@cython.cclass
class BatchBuilder:
    """Takes records of one type, a row each. It keeps their values, and none of the records."""

    rows: _Column

    def __init__(self, record: type[Struct]) -> None:
        self.rows = _column(_type_info(record))

    def add(self, records: Iterable[Struct]) -> int:
        """Returns the bytes held so far."""
        for record in records:
            self.rows.add(record)
        return self.rows.size()

    def take(self) -> Any:
        """A record batch of the rows that were added since the last."""
        batch = pa.RecordBatch.from_struct_array(self.rows.take())
        return batch.select(sorted(batch.schema.names, key=lambda name: name not in LEADING_COLUMNS))


@cache
def schema_of(record: type[Struct]) -> Any:
    return BatchBuilder(record).take().schema


def _column(kind: inspect.Type) -> _Column:
    column: _Column
    if isinstance(kind, inspect.UnionType):
        (kind,) = [member for member in kind.types if not isinstance(member, inspect.NoneType)]
        column = _column(kind)
        column.nullable = True
        return column
    if isinstance(kind, inspect.StructType):
        return _structs({field.name: field.type for field in kind.fields})
    if isinstance(kind, inspect.DictType):
        column = _structs({"key": kind.key_type, "value": kind.value_type})
        return _Lists(pa.map_(*column.type), (), [column])
    if isinstance(kind, inspect.CollectionType | inspect.TupleType):
        column = _column(kind.item_types[0] if isinstance(kind, inspect.TupleType) else kind.item_type)
        return _Lists(pa.list_(column.field("element")), (), [column])
    column_class, arrow_type, blank = _SCALARS[type(kind)]
    return column_class(arrow_type, blank, [])


def _structs(kinds: dict[str, inspect.Type]) -> _Column:
    children = [_column(kind) for kind in kinds.values()]
    return _Structs(pa.struct(map(_Column.field, children, kinds)), None, children)


_SCALARS: dict[type[inspect.Type], tuple[type[_Column], Any, object]] = {
    inspect.BoolType: (_Bools, pa.bool_(), False),
    inspect.IntType: (_Ints, pa.int64(), 0),
    inspect.FloatType: (_Floats, pa.float64(), 0.0),
    inspect.StrType: (_Blobs, pa.string(), ""),
    inspect.EnumType: (_Blobs, pa.string(), ""),
    inspect.BytesType: (_Blobs, pa.binary(), b""),
}
