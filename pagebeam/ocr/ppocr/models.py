"""The model files: from the folder that the user names, or else from their makers' repositories, through a cache."""

import hashlib
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options

DETECTOR, TINY, SMALL = "PP-OCRv6_tiny_det_onnx", "PP-OCRv6_tiny_rec_onnx", "PP-OCRv6_small_rec_onnx"
DIGESTS = {  # SHA-256, by the repository and the file in it.
    f"{DETECTOR}/inference.onnx": "193bab7a04fca699a6c82e6abb5b81bdb28177f0abd4062552b04908dafb19f8",
    f"{TINY}/inference.onnx": "9ef676d6ed3c88256a2d92c640c44f25b0c40947e111b14b8be8f594091563e6",
    f"{TINY}/inference.yml": "66170210bad538e83fff3c4a3867e547d6bf20b50d64b20347c4b913f3034ea1",
    f"{SMALL}/inference.onnx": "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
    f"{SMALL}/inference.yml": "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
}
COMMITS = {
    DETECTOR: "2ba1506c0380b8f0b03dd142459aac66d4421f6c",
    TINY: "2612ab37152ae0a677521bae4e1e3d4fb4cf7c30",
    SMALL: "b8f84f0b80c529de40b4fbb3544b84fa7233a513",
}
HUB = "https://huggingface.co"
_HINT = "Give --ocr-models a folder or bucket that holds the models, as docs/ocr.md describes."


def model_file(name: str, options: Options) -> bytes:
    """One of the files in DIGESTS. Raises OCR_UNAVAILABLE if it is out of reach, or is some other file."""
    try:
        if options.ocr_models:
            return _fetched(name, f"{options.ocr_models.rstrip('/')}/{name}", options)
        return _cached(name, options)
    except (ExtractionError, OSError) as error:
        source = "--ocr-models" if options.ocr_models else "Hugging Face"
        cause = error.message if isinstance(error, ExtractionError) else error
        message = f"The OCR model {name} could not be had from {source}: {cause}"
        raise ExtractionError(Code.OCR_UNAVAILABLE, message, _HINT) from None


def is_sound(name: str, data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == DIGESTS[name]


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pagebeam", "models")


def _cached(name: str, options: Options) -> bytes:
    path = cache_folder() / name
    if path.exists() and is_sound(name, data := path.read_bytes()):
        return data
    data = _download(name, options)
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:  # Other processes must never see half a file.
        Path(folder, path.name).write_bytes(data)
        Path(folder, path.name).replace(path)
    return data


def _download(name: str, options: Options) -> bytes:
    repository, file = name.split("/")
    home = f"{os.environ.get('HF_ENDPOINT', HUB).rstrip('/')}/PaddlePaddle/{repository}/resolve"
    try:
        return _fetched(name, f"{home}/{COMMITS[repository]}/{file}", options)
    except ExtractionError as error:
        if error.code not in (Code.SOURCE_NOT_FOUND, Code.SOURCE_PERMISSION_DENIED):
            raise
    return _fetched(name, f"{home}/main/{file}", options)  # A mirror may hold only the main branch.


def _fetched(name: str, address: str, options: Options) -> bytes:
    from pagebeam.inputs.reader import read_bytes

    if not is_sound(name, data := read_bytes(address, options)):
        raise ExtractionError(Code.OCR_UNAVAILABLE, f"Its SHA-256 digest is not {DIGESTS[name]}")
    return data
