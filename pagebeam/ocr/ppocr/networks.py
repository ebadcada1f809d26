"""The models, loaded into onnxruntime once in each process."""

from typing import Any

import numpy as np
import onnxruntime
import yaml
from numpy.typing import NDArray

from pagebeam.ocr.lines.decoding import Alphabet
from pagebeam.ocr.ppocr.models import DETECTOR, model_file
from pagebeam.ocr.ppocr.resizing import with_height
from pagebeam.records.options import Options

HEIGHT = 36  # Pixels of a recogniser's input. The makers' 48 cost a quarter more, and read no better.
# The recognisers often skip a space, so a wide gap needs little of their support. See `Alphabet.spaces`.
SPACES = ((0.0, 0.8), (0.15, 0.5), (0.27, 0.2), (0.45, 0.01), (0.7, 0.0))


class Network:
    def __init__(self, name: str, options: Options) -> None:
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1  # Every core has a process of its own.
        settings.enable_mem_pattern = False  # It would keep a plan for each width of line.
        model = model_file(f"{name}/inference.onnx", options)
        model = model if name == DETECTOR else with_height(model, HEIGHT)
        self._session = onnxruntime.InferenceSession(model, settings, providers=["CPUExecutionProvider"])
        characters = []
        if name != DETECTOR:
            config = yaml.load(model_file(f"{name}/inference.yml", options), yaml.CBaseLoader)
            characters = ["", *config["PostProcess"]["character_dict"], " "]
        self.alphabet = Alphabet(characters, 0, len(characters) - 1, SPACES)

    def run(self, planes: NDArray[Any]) -> NDArray[np.float32]:
        """The output for one image, given as three colour planes or one grey one."""
        batch = np.ascontiguousarray(np.broadcast_to(planes, (1, 3, *planes.shape[-2:])), np.float32)
        return np.asarray(self._session.run(None, {"x": batch})[0][0])


_loaded: dict[str, Network] = {}


def network(name: str, options: Options) -> Network:
    """Digests fix the files' contents, so it does not matter which job's options led to them."""
    if name not in _loaded:
        _loaded[name] = Network(name, options)
    return _loaded[name]


onnxruntime.disable_telemetry_events()
