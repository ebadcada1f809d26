"""The members that a machine has unpacked. Each is a file from when it is first wanted until its document is done."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from hashlib import blake2b
from pathlib import Path
from typing import IO

from pagebeam.pool.scratch import shared_folder
from pagebeam.sources.addresses import is_local
from pagebeam.sources.block_cache import charge, scratch_errors
from pagebeam.sources.source import Source

IN_MEMORY_BYTES = 1 << 20


def needs_no_file(source: Source) -> bool:
    """Whether a member is quicker to unpack again than to write to a file: it is small, local and in no stream."""
    is_small = source.size is not None and source.size <= IN_MEMORY_BYTES
    return is_small and not source.stream_order and is_local(source.address)


def path_of(source: Source) -> str:
    """The file for a member. Its name is a hash, so that no name in an archive can lead out of the folder."""
    key = f"{source.document_id} {source.version or os.urandom(16).hex()}"
    return f"{shared_folder()}/unpacked/{blake2b(key.encode(), digest_size=16).hexdigest()}"


def keep(path: str, chunks: Iterable[bytes]) -> IO[bytes]:
    """Write a member, and return it open. Other processes see all of it or nothing."""
    folder, partial = os.path.dirname(path), f"{path}.{os.urandom(8).hex()}"
    with scratch_errors(), ExitStack() as unfinished:
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
        file = unfinished.enter_context(open(partial, "w+b"))
        unfinished.callback(_remove, partial)
        size = sum(map(file.write, chunks))
        file.flush()
        with suppress(FileNotFoundError):  # A sweep deleted it, but it can still be read while it is open.
            os.rename(partial, path)
        charge(Path(folder), size)
        unfinished.pop_all()
    return file


def release(source: Source) -> None:
    """Give back the room of a document that is done. If it is wanted again, it is unpacked again."""
    if source.is_packed and not needs_no_file(source):
        _remove(path_of(source))


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)
