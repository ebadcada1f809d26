import pytest

from tests.lake.faults import without_beam
from tests.lake.lakes import Lake


@pytest.fixture
def lake(tmp_path):
    return Lake(tmp_path)


@pytest.fixture
def quick():
    """For tests of the ledger's rules, which Beam would make twenty times as slow."""
    with without_beam():
        yield
