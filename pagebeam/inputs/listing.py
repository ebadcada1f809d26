"""From an input (a file, folder, glob, URL or manifest) to its sources."""

import os
from collections.abc import Iterable, Iterator
from functools import reduce
from heapq import heappop, heappush
from typing import NamedTuple

from msgspec.structs import replace

from pagebeam.inputs.globs import MAGIC, Glob, GlobState
from pagebeam.inputs.manifest import read_manifest
from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import (
    INSIDE,
    checked_address,
    container_kind,
    is_container_name,
    is_local,
    is_pdf_name,
    is_web,
    local_address,
    local_path,
    masked,
    root_of,
    safe_path,
    split_member,
)
from pagebeam.sources.containers.index import MAX_NOTES, IndexFolder
from pagebeam.sources.failures import Transient
from pagebeam.sources.local import local_version
from pagebeam.sources.probe import probe
from pagebeam.sources.source import Source, source_at


class _Folder(NamedTuple):
    below: str  # Its path below the input.
    real: str  # Its absolute path, without links.
    state: GlobState


class Findings:
    """A stream of sources. Iterate over it once; its attributes then count what was found and what was missed."""

    def __init__(self, root: str, options: Options) -> None:
        self.root = root
        self._options = options
        self.matched = 0
        self.skipped = 0  # Files in a folder or a container that are not named like a PDF.
        self.passed_over: list[str] = []  # Those of them that are containers; the first few.
        self.links = 0  # In tar archives, where they are not followed.
        self.problems: list[str] = []  # What could not be listed, and why; the first few.
        self.complete = False  # Whether the listing ran to its end and missed nothing, as pruning needs.

    def __iter__(self) -> Iterator[Source]:
        for source in self._sources():
            self.matched += 1
            yield source
        self.complete = not self.problems

    def _sources(self) -> Iterator[Source]:
        raise NotImplementedError

    def _members(self, named: list[Source], indexes: IndexFolder | None) -> Iterator[Source]:
        """The members that `named` asks for. Each of those sources names the same container, or a member of it."""
        from pagebeam.sources.containers.contents import list_contents, sources_in

        contents = list_contents(named[0], self._options, indexes)
        shown = masked(named[0].address)
        for problem in contents.problems:
            self._report(shown, problem)
        if not all(source.member for source in named):
            self.skipped += contents.skipped
            self.links += contents.links
            for name in contents.nested:
                self._pass_over(shown + INSIDE + name)
        return sources_in(contents, named)

    def _report(self, address: str, problem: str) -> None:
        if len(self.problems) < MAX_NOTES:
            self.problems.append(f"{address}: {problem}")

    def _pass_over(self, address: str) -> None:
        if len(self.passed_over) < MAX_NOTES:
            self.passed_over.append(address)


class ContainerListing(Findings):
    """The sources in one of the `containers` that a `Listing` left unopened."""

    def __init__(self, named: list[Source], options: Options, indexes: IndexFolder | None = None) -> None:
        super().__init__(named[0].root, options)
        self._named = named
        self._indexes = indexes

    def _sources(self) -> Iterator[Source]:
        return self._members(self._named, self._indexes)


class Listing(Findings):
    """One input's sources.

    URLs and manifest rows come without a size or version, which `probe` finds. A manifest that cannot be read, or a
    scheme that is not installed, raises a UsageError. `ignoring` names the folders of a job's own output, each with a
    slash at its end: below them, only a file that is named like a PDF is seen at all. Without `open_containers`,
    those are left in `containers`, for other workers to open.
    """

    def __init__(
        self,
        address: str,
        options: Options,
        *,
        manifest: bool = False,
        ignoring: tuple[str, ...] = (),
        indexes: IndexFolder | None = None,
        open_containers: bool = True,
    ) -> None:
        super().__init__(root_of(address), options)
        self._address = checked_address(address)
        self._manifest = manifest
        self._ignoring = ignoring
        self._indexes = indexes
        self._open_containers = open_containers
        self.containers: dict[str, list[Source]] = {}  # By address.

    def _sources(self) -> Iterator[Source]:
        for source in self._files():
            kind = container_kind(source.address)
            if kind is None or (source.member and source.member.offset is not None):
                yield source
            elif kind == "gzip":
                yield replace(source, size=None)  # The listed size is the compressed one, not the PDF's.
            else:
                self.containers.setdefault(source.address, []).append(source)
        for named in self.containers.values() if self._open_containers else ():
            yield from self._members(named, self._indexes)

    def _files(self) -> Iterable[Source]:
        if self._manifest:
            return read_manifest(self._address, self.root, self._options)
        if is_web(self._address) or split_member(self._address)[1]:
            return [source_at(self._address)]
        return self._local() if is_local(self._address) else self._remote()

    def _local(self) -> Iterator[Source]:
        """A file, or a walk from the deepest folder of the input that is no pattern."""
        base, parts = local_path(self._address), list[str]()
        while MAGIC.search(base) and not os.path.lexists(base):
            base, name = os.path.split(base)
            parts.insert(0, name)
        if not parts and not os.path.isdir(base) and not _is_absent(base):
            yield probe(source_at(self._address), self._options)
            return
        if not _is_absent(os.path.join(base, "")):
            yield from self._walk(base, Glob(parts))

    def _walk(self, base: str, glob: Glob) -> Iterator[Source]:
        """Each file once, under a name that does not depend on the order of the scan.

        Real folders come first, then links to folders, then links to files. Links go in the order of their names.
        """
        folders = [_Folder("", os.path.realpath(base), glob.start)]
        folder_links: list[_Folder] = []
        file_links: dict[str, Source] = {}
        scanned: dict[str, list[GlobState]] = {}  # By real path. A glob may reach a folder in more than one way.

        def was_listed(real_folder: str, name: str) -> bool:
            return any(_is_wanted(glob, state, name) for state in scanned.get(real_folder, ()))

        while folders or folder_links:
            below, real, state = folders.pop() if folders else heappop(folder_links)
            if state in scanned.get(real, ()):
                continue
            for entry, is_folder in self._entries(os.path.join(base, below)):
                if not is_folder:
                    if not was_listed(real, entry.name) and self._takes(glob, state, entry.name, entry.path):
                        source = self._local_source(entry, below)
                        if source.version and entry.is_symlink():
                            file_links[entry.path] = source
                        else:
                            yield source
                elif inside := glob.into(state, entry.name):
                    if entry.is_symlink():
                        heappush(folder_links, _Folder(f"{below}{entry.name}/", os.path.realpath(entry), inside))
                    else:
                        folders.append(_Folder(f"{below}{entry.name}/", os.path.join(real, entry.name), inside))
            scanned.setdefault(real, []).append(state)
        targets = {os.path.realpath(link): file_links[link] for link in sorted(file_links, reverse=True)}
        yield from (source for target, source in targets.items() if not was_listed(*os.path.split(target)))

    def _entries(self, folder: str) -> Iterator[tuple[os.DirEntry[str], bool]]:
        """What is in a folder, and whether each is a folder or a link to one."""
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    yield entry, os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
        except OSError as error:
            self._report(local_address(folder), error.strerror or "it cannot be listed")

    def _local_source(self, entry: os.DirEntry[str], below: str) -> Source:
        address, path = local_address(entry.path), below + entry.name
        if address is not entry.path:  # Its name is not UTF-8.
            path = safe_path(path)
        try:
            status = entry.stat()
        except OSError:  # A broken link, say. Reading it reports that.
            return Source(address, None, None, path, self.root)
        return Source(address, status.st_size, local_version(status), path, self.root)

    def _remote(self) -> Iterator[Source]:
        """The object of this name; or else those below the prefix; or else those that it matches as a glob."""
        found = False
        try:
            if named := self._named_object():
                yield named
                return
            scheme, _, rest = self._address.rstrip("/").partition("://")
            parts = rest.split("/")
            for source in self._objects(f"{scheme}://{rest}", []) if "*" not in rest else ():
                found = True
                yield source
            fixed = next((index for index, part in enumerate(parts) if index and MAGIC.search(part)), None)
            if fixed and not found:
                yield from self._objects(f"{scheme}://{'/'.join(parts[:fixed])}", parts[fixed:])
        except ExtractionError as error:
            self._report(self.root, error.message)

    def _named_object(self) -> Source | None:
        from pagebeam.sources.buckets import bucket_path

        if self._address.endswith("/") or "*" in self._address:
            return None
        source = source_at(self._address)
        try:
            found = bucket_path(self._address, self._options).probe()
        except ExtractionError as error:  # Access to only what is below a prefix gives a 403 for the prefix.
            if error.code is not Code.SOURCE_NOT_FOUND and (is_pdf_name(source.path) or container_kind(source.path)):
                return source
            if isinstance(error, Transient):
                raise
            return None
        if found.size == 0 and not is_pdf_name(source.path):  # Some tools mark a folder with an empty object.
            return None
        return replace(source, size=found.size, version=found.version)

    def _objects(self, folder: str, parts: list[str]) -> Iterator[Source]:
        from pagebeam.sources.buckets import bucket_path

        glob = Glob(parts)
        for file in bucket_path(folder, self._options).files(MAGIC.split(parts[0])[0] if parts else ""):
            *folders, name = file.path.split("/")
            address = f"{folder}/{file.path}"
            if name and self._takes(glob, reduce(glob.into, folders, glob.start), name, address):
                yield Source(address, file.size, file.version, safe_path(file.path), self.root)

    def _takes(self, glob: Glob, state: GlobState, name: str, address: str) -> bool:
        if address.startswith(self._ignoring) and not is_pdf_name(name):
            return False
        if _is_wanted(glob, state, name):
            return True
        if glob.in_matched_folder(state):
            self.skipped += 1
            if is_container_name(name):
                self._pass_over(masked(local_address(address) if is_local(address) else address))
        return False


def _is_wanted(glob: Glob, state: GlobState, name: str) -> bool:
    return glob.matches(state, name) or (glob.in_matched_folder(state) and is_pdf_name(name))


def _is_absent(path: str) -> bool:
    """Whether nothing is there, as opposed to something that may not be looked at."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
