"""The members that a machine has unpacked. Each is a file from when it is first wanted until its document is done."""

import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from pagebeam.pool.scratch import shared_folder
from pagebeam.sources.block_cache import charge, scratch_errors
from pagebeam.sources.source import Source


def path_of(source: Source) -> str:
    """No part of it comes from the member's name."""
    key = f"{source.document_id} {source.version or os.urandom(16).hex()}"
    return f"{shared_folder()}/unpacked/{blake2b(key.encode(), digest_size=16).hexdigest()}"


def keep(path: str, chunks: Iterable[bytes]) -> int:
    """Write a member, and return a descriptor that reads it. Other processes see all of it or nothing."""
    partial, flags = f"{path}.{os.urandom(8).hex()}", os.O_RDWR | os.O_CREAT
    with scratch_errors():
        try:
            descriptor = os.open(partial, flags, 0o600)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            descriptor = os.open(partial, flags, 0o600)
        try:
            with open(descriptor, "wb", closefd=False) as file:
                size = sum(map(file.write, chunks))
            with suppress(FileNotFoundError):  # A sweep took it. This reader still has it.
                os.rename(partial, path)
            charge(Path(os.path.dirname(path)), size)
        except BaseException:
            os.close(descriptor)
            Path(partial).unlink(missing_ok=True)
            raise
    return descriptor


def release(source: Source) -> None:
    """Give back the room of a document that is done. If it is wanted again, it is unpacked again."""
    if source.is_packed:
        with suppress(FileNotFoundError):
            os.unlink(path_of(source))
