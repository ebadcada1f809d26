"""Form fields and signatures."""

from collections.abc import Iterator

from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.objects import Objects
from pagebeam.pdf.file.strings import decode_text
from pagebeam.records.document import FieldType, FormField, Signature
from pagebeam.records.page import Box

# Bits of a field's /Ff.
READ_ONLY = 1
REQUIRED = 1 << 1
MULTILINE = 1 << 12
PASSWORD = 1 << 13
PUSH_BUTTON = 1 << 16
OFF = "Off"
TICK = "☒"
_TYPES = {"Tx": FieldType.TEXT, "Btn": FieldType.BUTTON, "Ch": FieldType.CHOICE, "Sig": FieldType.SIGNATURE}


class Field:
    """A field that holds a value. Its widgets are the places where pages show it."""

    def __init__(self, objects: Objects, node: Node) -> None:
        self.node = node
        self._objects = objects
        self.type = _TYPES.get(node.holder("FT").name("FT"))
        self.flags = node.holder("Ff").integer("Ff")

    @classmethod
    def of_widget(cls, objects: Objects, widget: Node) -> "Field":
        return cls(objects, widget if "T" in widget else widget.node("Parent") or widget)

    @property
    def name(self) -> str:
        return ".".join(reversed([part for node in self.node.lineage() if (part := node.text("T"))]))

    @property
    def widgets(self) -> list[Node]:
        return [kid for kid in self.node.nodes("Kids") if "T" not in kid] or [self.node]

    def record(self, page_index: int | None = None, rect: Box | None = None) -> FormField | None:
        if self.type is None:
            return None
        exports = self._exports()
        value = "\n".join(exports.get(value) or value for value in self._values()) or None
        options = self._options()
        if exports:
            options = list(dict.fromkeys(exports.get(state) or state for state in options or exports))
        required, read_only = bool(self.flags & REQUIRED), bool(self.flags & READ_ONLY)
        return FormField(self.name, self.type, value, required, read_only, options, page_index, rect)

    def shown(self, widget: Node) -> str:
        """What one of its widgets shows of its value."""
        if self.type is FieldType.BUTTON:
            state = widget.text("AS") or next((value for value in self._values() if value in _states(widget)), OFF)
            return TICK if state != OFF and not self.flags & PUSH_BUTTON else ""
        captions = dict(self._choices())
        return "\n".join(captions.get(value, value) for value in self._values())

    def signature(self) -> Signature | None:
        if self.type is not FieldType.SIGNATURE or not (signed := self.node.holder("V").node("V")):
            return None
        return Signature(
            validation_status="not_checked",
            field_name=self.name,
            signer_name=signed.text("Name"),
            signing_date=signed.date("M"),
            reason=signed.text("Reason"),
            location=signed.text("Location"),
            sub_filter=signed.text("SubFilter"),
            byte_range=signed.integers("ByteRange"),
        )

    def _values(self) -> list[str]:
        if self.type is FieldType.TEXT and self.flags & PASSWORD:
            return []
        holder = self.node.holder("V")
        if (long_text := holder.node("V")).stream:
            return [text] if (text := decode_text(self._objects.data_or_none(long_text))) else []
        return [text for item in holder.array("V") if (text := decode_text(holder.resolve(item)))]

    def _choices(self) -> Iterator[tuple[str, str]]:
        """Each option's value, and the caption that stands for it."""
        for option in map(self.node.resolve, self.node.holder("Opt").array("Opt")):
            pair = option if isinstance(option, list) and option else [option]
            yield decode_text(self.node.resolve(pair[0])) or "", decode_text(self.node.resolve(pair[-1])) or ""

    def _exports(self) -> dict[str, str]:
        """A button's /Opt gives the value of each widget in turn. Their states are then mere names, often numbers."""
        values = [value for value, _ in self._choices()] if self.type is FieldType.BUTTON else []
        pairs = zip(self.widgets, values, strict=False) if values else ()
        by_state = {state: value for widget, value in pairs for state in _states(widget)}
        return {str(place): value for place, value in enumerate(values)} | by_state

    def _options(self) -> list[str]:
        if self.type is FieldType.BUTTON:
            return list(dict.fromkeys(state for widget in self.widgets for state in _states(widget)))
        return [value for value, _ in self._choices()]


def _states(widget: Node) -> list[str]:
    """The names under which a check box or a radio button is on."""
    looks = widget.node("AP").node("N")
    return [] if looks.stream else [name for key in looks.entries if (name := decode_text(key)) and name != OFF]


class Form:
    """The fields of the document's form, in its order. One that is met a second time is left out."""

    def __init__(self, objects: Objects, catalog: Node, max_depth: int) -> None:
        self.fields: list[Field] = []
        self.is_too_deep = False
        stack = [(node, 1) for node in reversed(catalog.node("AcroForm").nodes("Fields"))]
        seen: set[object] = set()
        while stack:
            node, depth = stack.pop()
            if depth > max_depth:
                self.is_too_deep = True
            elif node.is_first_visit(seen):
                kids = node.nodes("Kids")
                branches = [kid for kid in kids if "T" in kid or "Kids" in kid]
                if len(branches) < len(kids) or not kids:
                    self.fields.append(Field(objects, node))
                stack += [(kid, depth + 1) for kid in reversed(branches)]
