from pathlib import Path

import pytest

from pagebeam.ocr.tesseract.installation import data_folder


@pytest.fixture(scope="session")
def models():
    if not (folder := Path(__file__).parents[2] / ".venv/models").exists():
        pytest.skip("`make models` has not been run")
    return folder


@pytest.fixture
def only_languages(tmp_path, monkeypatch):
    """Call it to have the children see no other languages than English and these."""

    def keep(*languages):
        (folder := tmp_path / "tessdata").mkdir()
        for language in ("eng", "osd", *languages):
            (folder / f"{language}.traineddata").symlink_to(Path(data_folder(), f"{language}.traineddata"))
        monkeypatch.setenv("TESSDATA_PREFIX", str(folder))

    return keep
