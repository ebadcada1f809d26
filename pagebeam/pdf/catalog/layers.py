"""Optional content: the layers that a viewer can turn on and off."""

from pagebeam.pdf.file.node import Node


def is_layer_on(catalog: Node, layer: Node) -> bool:
    """Whether what has this /OC entry shows when the document is opened. It is one layer, or a rule over several."""
    defaults = catalog.node("OCProperties").node("D")
    groups = layer.nodes("OCGs") if layer.name("Type") == "OCMD" else [layer]
    if defaults.name("BaseState") == "OFF":
        states = [group.number in defaults.array("ON") for group in groups]
    else:
        states = [group.number not in defaults.array("OFF") for group in groups]
    policies = {"AllOn": all(states), "AnyOff": not all(states), "AllOff": not any(states)}
    return not states or policies.get(layer.name("P"), any(states))
