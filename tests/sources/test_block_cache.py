import io
import os
import subprocess
import sys
from contextlib import closing

import pytest

from pagebeam.sources import block_cache
from pagebeam.sources.block_cache import BLOCK, BlockCache
from pagebeam.sources.source import Source
from tests.sources.reading import MB

KILLED_WHILE_WRITING = """
import os
from pagebeam.sources.block_cache import BlockCache
from pagebeam.sources.source import Source

class Dying:
    parts = [b"x" * 20_000]
    def read(self, _):
        return self.parts.pop() if self.parts else os.kill(os.getpid(), 9)

kept = BlockCache(Source("s3://b/a", 1 << 20, "1"))
with kept.filling():
    kept.write(0, Dying())
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(block_cache, "shared_folder", lambda: tmp_path)


def filled(name):
    kept = BlockCache(Source(f"s3://b/{name}", MB, "1"))
    kept.write(0, io.BytesIO(b"y" * MB))
    return kept


def test_a_killed_process_leaves_no_lock_and_no_half_block(tmp_path):
    environment = os.environ | {"PAGEBEAM_SCRATCH": str(tmp_path)}
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING], env=environment).returncode == -9
    with closing(BlockCache(Source("s3://b/a", MB, "1"))) as kept, kept.filling():
        assert kept.read(0, 1) == b"x"
        assert kept.missing(0, MB // BLOCK) == (0, MB // BLOCK)


def test_the_cache_is_bounded_and_spares_what_is_open(tmp_path, monkeypatch):
    monkeypatch.setattr(block_cache, "CACHE_BYTES", 4 * MB)
    monkeypatch.setattr(block_cache, "SWEEP_BYTES", MB)
    with closing(filled("open")) as in_use:
        for index in range(10):
            filled(index).close()
        assert os.path.getsize(in_use.path) == MB
    assert 3 * MB <= sum(file.stat().st_size for file in (tmp_path / "fetched").iterdir()) < 4.1 * MB
    with closing(BlockCache(Source("s3://b/0", MB, "1"))) as evicted:
        assert evicted.missing(0, 1) == (0, 1)
