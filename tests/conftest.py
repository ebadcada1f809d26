import os
from pathlib import Path

import pytest
from hypothesis import settings

from samples.make import make_samples

# Set before any cloud library is imported, so that none of them probes a metadata address.
os.environ.update(
    NO_GCE_CHECK="true",
    GCSFS_NO_TELEMETRY="1",
    GCSFS_EXPERIMENTAL_ZB_HNS_SUPPORT="false",
    AWS_EC2_METADATA_DISABLED="true",
)

pytest_plugins = ["tests.servers.fixtures", "tests.lake.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of real PDFs that PAGEBEAM_CORPUS names."""
    if not (folder := os.environ.get("PAGEBEAM_CORPUS")):
        pytest.skip("PAGEBEAM_CORPUS is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """A folder with article.pdf, table.pdf and scan.pdf. Copy them before changing any."""
    folder = tmp_path_factory.mktemp("samples")
    make_samples(folder)
    return folder
