"""Listing a container's members as sources, and finding one by its name."""

import atexit
import posixpath
import threading
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from importlib import import_module
from types import ModuleType

from msgspec import msgpack
from msgspec.structs import replace
from zlib_ng import zlib_ng

from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import container_kind, safe_path
from pagebeam.sources.containers.container_file import ContainerFile, DecompressionBomb
from pagebeam.sources.containers.index import Contents, IndexFolder
from pagebeam.sources.containers.streams import Damage, as_damage
from pagebeam.sources.source import Member, Source


def format_of(address: str) -> ModuleType:
    """The module with the format's `scan`, its `unpack` for a member in a range, and its `stream` for the others."""
    return import_module(f"pagebeam.sources.containers.{container_kind(address)}")


def list_contents(container: Source, options: Options, indexes: IndexFolder | None) -> Contents:
    """All that can be read of a container. What cannot is among the problems."""
    contents = Contents()
    try:
        with closing(_open(container.address, options)) as file:
            if indexes and not options.force and (known := indexes.get(file.source, options)):
                return known
            for member in _members(file, contents):
                contents.members.append(member)
            if indexes and contents.members:
                indexes.put(file.source, contents, options)
    except ExtractionError as error:
        contents.report(error.message)
    return contents


def sources_in(contents: Contents, named: list[Source]) -> Iterator[Source]:
    """The members that some sources name. One that is not there is given as it is, so that reading it reports that."""
    by_name = {member.name: member for member in contents.members} if any(one.member for one in named) else {}
    for source in named:
        if source.member:
            if found := by_name.get(source.member.name):
                yield _pinned(source, found, source.path)
            elif not contents.problems:
                yield source
        elif contents.is_container:
            yield from (_pinned(source, member, f"{source.path}/{member.path}") for member in contents.members)
        else:
            yield source


def locate(source: Source, options: Options) -> Source:
    """A member as it is in its container now. The search goes on from where the last one in that container ended."""
    global _search
    assert source.member
    with _searching:
        file = _open(source.address, options)
        if _search and _search.file.source == file.source and file.source.version:
            file.close()
        else:
            _end_search()
            _search = _Search(file)
        search, _search = _search, None  # It is put back only if it does not raise.
        member = search.find(source.member.name)
        _search = search
    if member is None:
        damaged = f", or it is past damage. {search.contents.problems[0]}" if search.contents.problems else ""
        raise ExtractionError(Code.SOURCE_NOT_FOUND, f"The container has no PDF of that name{damaged}")
    return _pinned(source, member, source.path)


class _Search:
    def __init__(self, file: ContainerFile) -> None:
        self.file = file
        self.contents = Contents()
        self._rest = _members(file, self.contents)
        self._seen: dict[str, Member] = {}

    def find(self, name: str) -> Member | None:
        try:
            while name not in self._seen and (member := next(self._rest, None)):
                self._seen[member.name] = member
        except ExtractionError:
            self.file.close()
            raise
        return self._seen.get(name)


_searching = threading.Lock()
_search: _Search | None = None


@atexit.register
def _end_search() -> None:
    """Close the latest search. At exit, its generator must end before Python unloads the modules that it uses."""
    global _search
    if _search:
        _search.file.close()
    _search = None


def _open(address: str, options: Options) -> ContainerFile:
    """A container, pinned. Listing reads all of any but a zip archive, so those bytes are kept for extraction."""
    file = ContainerFile(Source(address), options, keep=container_kind(address) != "zip")
    file.pin()
    return file


def _members(file: ContainerFile, contents: Contents) -> Generator[Member, None, None]:
    """The members, each with a unique name that is a safe path. Damage goes into `contents`; a failed fetch raises."""
    if file.read(0, 5) == b"%PDF-":
        contents.is_container = False
        return
    taken, total = Counter[str](), 0
    size, version = file.size, file.source.version
    try:
        with as_damage():
            for member in format_of(file.source.address).scan(file, contents):
                name = _unique(safe_path(member.name), taken)
                yield replace(member, name=name, container_size=size, container_version=version)
                if not _is_refused(file, member):
                    file.check_total(total := total + member.size)
    except Damage as error:
        contents.report(error.message)
    except DecompressionBomb as error:
        contents.report(f"{error.message}, so the rest is not read")


def _is_refused(file: ContainerFile, member: Member) -> bool:
    """Whether a member is too large to be unpacked, and so does not count towards its container's total."""
    try:
        file.check_member(member.size, member.length)
    except ExtractionError:
        return True
    return False


def _unique(name: str, taken: Counter[str]) -> str:
    """An archive may hold several files of one name. The second `a.pdf` is `a~2.pdf`."""
    taken[name] += 1
    while taken[name] > 1:
        stem, suffix = posixpath.splitext(name)
        name = f"{stem}~{taken[name]}{suffix}"
        taken[name] += 1
    return name


def _pinned(source: Source, member: Member, path: str) -> Source:
    """The version comes from the content, so a member stays unchanged while others in its container change."""
    version = f"{member.size}-{member.crc:08x}"
    if member.columns:
        version += f"-{zlib_ng.crc32(msgpack.encode(member.columns)):08x}"
    size = None if member.name.lower().endswith(".gz") else member.size
    return replace(source, size=size, version=version, path=path, member=member)
