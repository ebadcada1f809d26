import pytest

from tests.layout.sheets import Sheets


@pytest.fixture
def sheets(tmp_path):
    return Sheets(tmp_path / "sheets.pdf")
