"""The temporary folder that one user's Pagebeam processes share on a machine.

Each process that uses it holds a shared lock. Whoever finds itself alone, on coming or going, empties it,
so what a killed process left is removed by the next.
"""

import atexit
import fcntl
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

from pagebeam.records.diagnostics import JobError

INHERITED = "PAGEBEAM_SCRATCH"


def shared_folder() -> Path:
    """The folder, made again if something has deleted it. A pool's children get their parent's."""
    if inherited := os.environ.get(INHERITED):
        return Path(inherited)
    if not _still_there(*_join()):
        _join.cache_clear()
    return _join()[0]


@cache
def _join() -> tuple[Path, int]:
    """The folder, and the descriptor that holds this process's lock on it."""
    folder = Path(tempfile.gettempdir(), f"pagebeam-{os.getuid()}")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW)
    if os.fstat(lock).st_uid != os.getuid():
        os.close(lock)
        raise JobError(f"{folder} belongs to another user; remove it, or set TMPDIR to another folder")
    _empty_if_alone(folder, lock)
    fcntl.flock(lock, fcntl.LOCK_SH)
    atexit.register(_leave, folder, lock, os.getpid())
    return folder, lock


def _still_there(folder: Path, lock: int) -> bool:
    return folder.exists() and os.path.samestat(folder.stat(), os.fstat(lock))


def _leave(folder: Path, lock: int, owner: int) -> None:
    if os.getpid() == owner and _still_there(folder, lock):  # A fork shares the lock, and so would seem to be alone.
        _empty_if_alone(folder, lock)


def _empty_if_alone(folder: Path, lock: int) -> None:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return
    for subfolder in folder.iterdir():
        shutil.rmtree(subfolder, ignore_errors=True)
