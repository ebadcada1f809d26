"""What a container holds, and its record in an output, which spares later runs from reading the container."""

import zlib
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct, msgpack

from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_container_name, is_pdf_name, safe_path
from pagebeam.sources.source import Member, Source
from pagebeam.sources.storage import filesystem
from pagebeam.version import __version__

MAX_NOTES = 20  # Problems and unopened containers that a listing names.


class Contents(Struct):
    """What was found in one version of a container."""

    members: list[Member] = []
    skipped: int = 0  # Files that are not named like a PDF.
    links: int = 0  # Symbolic and hard links in a tar archive, which have no bytes of their own.
    nested: list[str] = []  # Those of them that are containers; the first few.
    problems: list[str] = []  # What could not be read; the first few.
    is_container: bool = True  # False for a file that is only named like one, such as a PDF called a.zip.

    def takes(self, name: str) -> bool:
        """Whether an archive's file is a document. If not, it is counted."""
        base = name.rpartition("/")[2]
        if is_pdf_name(base.lower().removesuffix(".gz")):
            return True
        self.skipped += 1
        if is_container_name(base) and len(self.nested) < MAX_NOTES:
            self.nested.append(safe_path(name))
        return False

    def report(self, problem: str) -> None:
        if len(self.problems) < MAX_NOTES:
            self.problems.append(problem)


class IndexFolder(NamedTuple):
    """A file for each container. It is only a cache: if a file cannot be used, its container is read again."""

    uri: str
    writable: bool = True

    def get(self, container: Source, options: Options) -> Contents | None:
        with suppress(Exception):
            fs, folder = filesystem(self.uri, options)
            data = zlib.decompress(fs.cat_file(f"{folder}/{container.document_id}"))
            key, contents = msgpack.decode(data, type=tuple[str, Contents])
            if key == _key(container, options):
                return contents
        return None

    def put(self, container: Source, contents: Contents, options: Options) -> None:
        if self.writable and container.version:
            data = zlib.compress(msgpack.encode((_key(container, options), contents)), level=1)
            with suppress(Exception):
                fs, folder = filesystem(self.uri, options)
                fs.pipe_file(f"{folder}/{container.document_id}", data)


def _key(container: Source, options: Options) -> str:
    return f"{__version__} {options.max_download_mb} {container.size} {container.version}"
