"""Where the models come from. A local server stands in for Hugging Face."""

import shutil

import pytest

import pagebeam
from pagebeam.ocr.ppocr.models import COMMITS, DETECTOR, DIGESTS, model_file
from pagebeam.records.diagnostics import ExtractionError, UsageError
from pagebeam.records.options import Options

NAME = f"{DETECTOR}/inference.onnx"


@pytest.fixture
def hub(web, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", web.origin)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return web


def path_of(revision):
    return f"PaddlePaddle/{DETECTOR}/resolve/{revision}/inference.onnx"


@pytest.mark.parametrize("revision", [COMMITS[DETECTOR], "main"])
def test_a_model_is_fetched_once_and_again_if_its_copy_is_damaged(hub, models, tmp_path, revision):
    model = (models / NAME).read_bytes()
    hub.redirects[f"/{path_of(revision)}"] = hub.put("storage/blob", model)
    assert model_file(NAME, Options()) == model
    hub.log.clear()
    assert (model_file(NAME, Options()), hub.log) == (model, [])
    (tmp_path / "pagebeam/models" / NAME).write_bytes(model[:100])
    assert model_file(NAME, Options()) == model == (tmp_path / "pagebeam/models" / NAME).read_bytes()


def test_another_file_is_refused_and_not_kept(hub, tmp_path):
    hub.put(path_of(COMMITS[DETECTOR]), b"<html>Sign in to this network</html>")
    with pytest.raises(ExtractionError, match=f"OCR_UNAVAILABLE.*digest is not {DIGESTS[NAME]}"):
        model_file(NAME, Options())
    assert not (tmp_path / "pagebeam").exists()


def test_a_hub_without_them_stops_the_job_at_once(hub):
    with pytest.raises(UsageError, match=r"Hugging Face.*404.*--ocr-models"):
        pagebeam.extract("absent.pdf", ocr_engine="ppocr")


def test_a_named_bucket_replaces_the_hub(hub, models, s3):
    s3.put(f"ocr/{NAME}", model := (models / NAME).read_bytes())
    assert model_file(NAME, Options(ocr_models=f"{s3.uri}/ocr/", storage_options=s3.storage_options)) == model
    assert hub.log == []


def test_a_named_folder_must_hold_every_file(hub, models, tmp_path):
    folder = shutil.copytree(models, tmp_path / "my models", ignore=shutil.ignore_patterns("*small*"))
    with pytest.raises(UsageError, match=r"PP-OCRv6_small_rec_onnx/inference\.onnx could not be had from --ocr-models"):
        pagebeam.extract("absent.pdf", ocr_engine="ppocr", ocr_models=folder)
    assert hub.log == []
