"""pdfminer's interpreter, with the operators that it passes over and that can hide text: clips, layers and opacity."""

from dataclasses import replace
from typing import Any

from pdfminer.pdfinterp import PDFGraphicState, PDFPageInterpreter
from pdfminer.pdftypes import PDFObjRef, PDFStream, dict_value, list_value, resolve1
from pdfminer.psparser import literal_name
from pdfminer.utils import MATRIX_IDENTITY, Matrix, mult_matrix

from pagebeam.pdf.fallback.device import Device, State


class Interpreter(PDFPageInterpreter):
    device: Device
    _inherited: PDFGraphicState | None = None  # A form starts with the colours of what draws it.

    def subinterp(self) -> PDFPageInterpreter:
        inner = super().subinterp()
        assert isinstance(inner, Interpreter)
        inner._inherited = self.graphicstate.copy()
        return inner

    def init_state(self, ctm: Matrix) -> None:
        super().init_state(ctm)
        self.graphicstate = self._inherited or self.graphicstate
        self._saved: list[State] = []

    def do_q(self) -> None:
        super().do_q()
        self._saved.append(self.device.state)

    def do_Q(self) -> None:
        super().do_Q()
        if self._saved:
            self.device.state = self._saved.pop()

    def do_W(self) -> None:
        self.device.clip_to(self.curpath, self.ctm)

    def do_W_a(self) -> None:
        self.do_W()

    def do_gs(self, name: Any) -> None:
        entries = {key: resolve1(value) for key, value in dict_value(self._resource("ExtGState", name)).items()}
        changes: dict[str, Any] = {
            field: entries[key]
            for key, field in (("ca", "fill_alpha"), ("CA", "stroke_alpha"))
            if isinstance(entries.get(key), int | float)
        }
        if "BM" in entries:
            changes["is_blended"] = literal_name(entries["BM"]) not in ("Normal", "Compatible")
        if "SMask" in entries:
            changes["is_masked"] = isinstance(entries["SMask"], dict)
        self.device.state = replace(self.device.state, **changes)

    def do_sh(self, name: object) -> None:
        self.device.paint_shading()

    def do_BDC(self, tag: Any, props: Any) -> None:
        self.device.layers.append(literal_name(tag) != "OC" or self._is_on(self._resource("Properties", props)))

    def do_BMC(self, tag: Any) -> None:
        self.device.layers.append(True)

    def do_EMC(self) -> None:
        del self.device.layers[-1:]

    def do_Do(self, xobjid_arg: Any) -> None:
        xobject = resolve1(self.xobjmap.get(literal_name(xobjid_arg)))
        if not isinstance(xobject, PDFStream) or not self._is_on(xobject.get("OC")):
            return
        device, state, layers = self.device, self.device.state, list(self.device.layers)
        if len(box := [resolve1(side) for side in list_value(xobject.get("BBox", []))]) == 4:
            corners = [("l", box[x], box[y]) for x, y in ((0, 1), (2, 1), (2, 3), (0, 3))]
            matrix: Any = tuple(map(resolve1, list_value(xobject.get("Matrix", MATRIX_IDENTITY))))
            device.clip_to(corners, mult_matrix(matrix, self.ctm))
            device.state = replace(device.state, is_in_sheer_form=not state.is_opaque)
        super().do_Do(xobjid_arg)
        device.state, device.layers = state, layers
        device.set_ctm(self.ctm)

    def _resource(self, kind: str, name: Any) -> object:
        return dict_value(self.resources.get(kind, {})).get(literal_name(name))

    def _is_on(self, layer: object) -> bool:
        return not isinstance(layer, PDFObjRef) or self.device.is_layer_on(layer.objid)
