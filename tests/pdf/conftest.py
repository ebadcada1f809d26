from itertools import count

import pytest

from tests.pdf.pdfs import extract


@pytest.fixture
def read(tmp_path):
    """Extracts a file of these bytes."""
    numbers = count()

    def read(data, **options):
        (path := tmp_path / f"{next(numbers)}.pdf").write_bytes(data)
        return extract(path, **options)

    return read
