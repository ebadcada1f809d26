"""Let a recogniser take lower strips than its file declares. An ONNX file is a protocol buffer."""

from collections.abc import Iterator

GRAPH, INNER_SHAPES = 7, 13  # The numbers of ModelProto.graph and GraphProto.value_info.
_WITH_LENGTH = 2  # A field's wire type. The others of these two messages are numbers.
_THREE_PLANES_OF = b"\x0a\x02\x08\x03\x0a\x02\x08"  # In the input's shape, before its height.
DECLARED_HEIGHT = 48


def with_height(model: bytes, height: int) -> bytes:
    """The model with this height for its input, and without its inner shapes, which the runtime then works out."""
    fields = dict(_fields(memoryview(model)))
    _, start = _number(fields[GRAPH], 1)
    graph = b"".join(field for number, field in _fields(fields[GRAPH][start:]) if number != INNER_SHAPES)
    graph = graph.replace(_THREE_PLANES_OF + bytes([DECLARED_HEIGHT]), _THREE_PLANES_OF + bytes([height]))
    length = bytes(len(graph) >> shift & 0x7F | 0x80 * (shift < 28) for shift in range(0, 35, 7))
    others = [field for number, field in _fields(memoryview(model)) if number != GRAPH]
    return b"".join([*others, fields[GRAPH][:1], length, graph])


def _fields(message: memoryview) -> Iterator[tuple[int, memoryview]]:
    """Each one's number, and all its bytes."""
    end = 0
    while (start := end) < len(message):
        key, end = _number(message, end)
        value, end = _number(message, end)
        end += value if key & 7 == _WITH_LENGTH else 0
        yield key >> 3, message[start:end]


def _number(message: memoryview, at: int) -> tuple[int, int]:
    """The one that starts here, in seven bits to a byte, and where it ends."""
    value = shift = 0
    while message[at] & 0x80:
        value, shift, at = value | (message[at] & 0x7F) << shift, shift + 7, at + 1
    return value | message[at] << shift, at + 1
