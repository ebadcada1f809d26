"""Files on this machine, which are read by their paths."""

import os
import stat
from pathlib import Path

from msgspec.structs import replace

from pagebeam.records.diagnostics import Code, Diagnostic
from pagebeam.sources.addresses import is_local, local_address, local_path
from pagebeam.sources.failures import changed, failure, from_os_error
from pagebeam.sources.source import Source


def local_version(status: os.stat_result) -> str:
    return f"{status.st_size}-{status.st_mtime_ns}"


def dead_link_above(address: str) -> str | None:
    """A link among a local file's folders that leads nowhere, as one to a disk that is not mounted does."""
    folders = Path(local_path(address)).parents if is_local(address) else ()
    return next((local_address(str(each)) for each in folders if each.is_symlink() and not each.exists()), None)


def local_status(path: str) -> os.stat_result:
    try:
        return os.stat(path)
    except OSError as error:
        raise from_os_error(error) from None


class LocalReader:
    """A Reader of a local file."""

    fetched = 0

    def __init__(self, source: Source) -> None:
        self.path = local_path(source.address)
        self.warnings: list[Diagnostic] = []
        status = local_status(self.path)
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise failure(Code.SOURCE_UNREADABLE, f"It is {kind}, not a file")
        if source.version not in (None, local_version(status)):
            raise changed()
        try:
            self._descriptor = os.open(self.path, os.O_RDONLY)
        except OSError as error:
            raise from_os_error(error) from None
        self.source = replace(source, size=status.st_size, version=local_version(status))

    def read(self, offset: int, length: int) -> bytes:
        try:
            return os.pread(self._descriptor, length, offset)
        except OSError as error:
            raise from_os_error(error) from None

    def download(self) -> None:
        """The file is here already."""

    def check(self) -> None:
        try:
            status = os.stat(self.path)
        except OSError:
            raise changed() from None
        if local_version(status) != self.source.version:
            raise changed()

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1
