"""The few file operations that an output needs, by names relative to it. Each is whole or not at all."""

import errno
import fcntl
import os
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pagebeam.pool.scratch import shared_folder
from pagebeam.records.diagnostics import JobError, UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import GCS_SCHEMES, S3_SCHEMES, checked_address, is_local, local_path, masked, scheme_of
from pagebeam.sources.storage import filesystem

T = TypeVar("T")

PRIVATE = "_pagebeam"
STAGING = f"{PRIVATE}/staging"
REQUESTS = 16  # In flight to a bucket or a disk from one caller.


class Locked(JobError):
    """Another run holds the output's lock."""


def unique() -> str:
    return os.urandom(8).hex()


def open_store(output: str, options: Options) -> "OutputStore":
    if scheme_of(output) == "memory":
        raise UsageError("memory:// cannot be an output: several processes write, and each has a memory of its own")
    return DiskStore(output) if is_local(output) else BucketStore(output, options)


class OutputStore(ABC):
    """Reading or moving a missing file raises FileNotFoundError. Removing one, or listing a missing folder, is fine."""

    def __init__(self, output: str) -> None:
        self._output = checked_address(output).rstrip("/")
        self.name = masked(self._output)

    def uri(self, name: str) -> str:
        return f"{self._output}/{name}"

    @abstractmethod
    def read(self, name: str) -> bytes: ...

    def exists(self, name: str) -> bool:
        """Raises if it cannot tell. fsspec's and Python's own say no then, and a rewrite would drop the file's rows."""
        try:
            self._stat(name)
        except FileNotFoundError:
            return False
        return True

    def exists_cached(self, name: str) -> bool:
        """Like `exists`, for asking of many files that nobody is changing."""
        return self.exists(name)

    @abstractmethod
    def sizes(self, folder: str) -> dict[str, int]:
        """What is directly in a folder, sorted by name."""

    @abstractmethod
    def put(self, name: str, data: bytes) -> None: ...

    @abstractmethod
    def create(self, name: str, data: bytes) -> None:
        """Write the only file of a new folder, or raise FileExistsError."""

    @abstractmethod
    def writing_to(self, folder: str) -> AbstractContextManager[Path]:
        """A local folder to write in, whose files are safely under `folder` once the block ends."""

    @abstractmethod
    def move(self, source: str, destination: str) -> None: ...

    @abstractmethod
    def remove(self, name: str) -> None: ...

    @abstractmethod
    def remove_folder(self, folder: str) -> None: ...

    @abstractmethod
    def each(self, operation: Callable[[str], T], names: Iterable[str]) -> list[T]:
        """Apply an operation to many files, in the way that is quickest here."""

    @abstractmethod
    def sync(self, names: Iterable[str]) -> None:
        """Make the moves to these names outlast a power cut."""

    @abstractmethod
    def locked(self) -> AbstractContextManager[bool]:
        """Keep other runs out, and say whether that was possible."""

    @abstractmethod
    def _stat(self, name: str) -> object: ...


class BucketStore(OutputStore):
    """An output in a bucket, where each object appears whole."""

    def __init__(self, output: str, options: Options) -> None:
        super().__init__(output)
        self._fs, root = filesystem(self._output, options)
        self._root = root.rstrip("/")
        self._first_listing = cache(self._below)

    def read(self, name: str) -> bytes:
        return bytes(self._call("cat_file", self._path(name)))

    def exists_cached(self, name: str) -> bool:
        return name in self._first_listing(name.partition("/")[0])

    def sizes(self, folder: str) -> dict[str, int]:
        return {name: info["size"] for name, info in sorted(self._listed(folder).items())}

    def put(self, name: str, data: bytes) -> None:
        self._call("pipe_file", self._path(name), data)

    def create(self, name: str, data: bytes) -> None:
        if self.exists(name):  # Some stores that imitate S3 or GCS ignore the condition below.
            raise FileExistsError(name)
        self._call("pipe_file", self._path(name), data, mode="create")

    @contextmanager
    def writing_to(self, folder: str) -> Iterator[Path]:
        def upload(name: str) -> None:
            self._call("put_file", f"{local}/{name}", self._path(f"{folder}/{name}"))

        with tempfile.TemporaryDirectory(dir=shared_folder()) as local:
            yield Path(local)
            self.each(upload, files_under(Path(local)))

    def move(self, source: str, destination: str) -> None:
        if scheme_of(self._output) in S3_SCHEMES + GCS_SCHEMES:
            self._call("cp_file", self._path(source), self._path(destination))
        else:  # Azure's copy may still be running when it answers, and some filesystems have none.
            with tempfile.TemporaryDirectory(dir=shared_folder()) as local:
                self._call("get_file", self._path(source), f"{local}/file")
                self._call("put_file", f"{local}/file", self._path(destination))
        self.remove(source)

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self._call("rm_file", self._path(name))

    def remove_folder(self, folder: str) -> None:
        found = self._listed(folder)  # A level at a time, as a spool may have millions of files.
        self.each(self.remove, [name for name, info in found.items() if info["type"] == "file"])
        for name in (name for name, info in found.items() if info["type"] == "directory"):
            self.remove_folder(name)
        with suppress(JobError, FileNotFoundError):  # Only some stores have real folders to remove.
            self._call("rmdir", self._path(folder))

    def each(self, operation: Callable[[str], T], names: Iterable[str]) -> list[T]:
        return _in_threads(operation, names)

    def sync(self, names: Iterable[str]) -> None:
        """A bucket's answer already promises that."""

    @contextmanager
    def locked(self) -> Iterator[bool]:
        yield False  # A bucket cannot tell a dead run from a slow one.

    def _stat(self, name: str) -> object:
        return self._call("info", self._path(name))

    def _listed(self, folder: str) -> dict[str, dict[str, Any]]:
        try:
            found = self._call("ls", self._path(folder), detail=True)
        except FileNotFoundError:
            return {}
        return {name: info for info in found if (name := self._name(info["name"])).startswith(f"{folder}/")}

    def _below(self, folder: str) -> set[str]:
        return {self._name(path) for path in self._call("find", self._path(folder))}

    def _call(self, method: str, *args: object, **settings: object) -> Any:
        self._fs.invalidate_cache()
        try:
            return getattr(self._fs, method)(*args, **settings)
        except (FileNotFoundError, FileExistsError):
            raise
        except Exception as error:  # Each cloud's library has exceptions of its own.
            raise JobError(f"cannot use {self.name}: {str(error) or type(error).__name__}") from None

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}"

    def _name(self, path: str) -> str:
        return path.rstrip("/").removeprefix(f"{self._root}/")


class DiskStore(OutputStore):
    """An output on a local disk, where a file becomes whole by being renamed."""

    def __init__(self, output: str) -> None:
        super().__init__(output)
        self._root = local_path(output)
        if os.path.isfile(self._root):
            raise UsageError(f"{self.name} is a file, and an output is a folder")

    def read(self, name: str) -> bytes:
        return Path(self._path(name)).read_bytes()

    def sizes(self, folder: str) -> dict[str, int]:
        found = {}
        with suppress(FileNotFoundError):
            for name in sorted(os.listdir(self._path(folder))):
                with suppress(FileNotFoundError):  # Another run has just removed it.
                    found[f"{folder}/{name}"] = os.path.getsize(self._path(f"{folder}/{name}"))
        return found

    def put(self, name: str, data: bytes) -> None:
        with self._temporary(name, data) as temporary:
            self.move(temporary, name)

    def create(self, name: str, data: bytes) -> None:
        with self._temporary(name, data) as temporary:
            try:  # Renaming a folder onto one that has a file fails, even where there are no hard links.
                self.move(os.path.dirname(temporary), os.path.dirname(name))
            except OSError as error:
                raise FileExistsError(name) if error.errno == errno.ENOTEMPTY else error from None
        self.sync([os.path.dirname(name)])

    @contextmanager
    def writing_to(self, folder: str) -> Iterator[Path]:
        local = Path(self._path(folder))
        local.mkdir(parents=True, exist_ok=True)
        yield local
        _in_threads(_sync, [*(f"{local}/{name}" for name in files_under(local)), str(local)])

    def move(self, source: str, destination: str) -> None:
        try:
            os.replace(self._path(source), self._path(destination))
        except FileNotFoundError:
            os.makedirs(os.path.dirname(self._path(destination)), exist_ok=True)
            os.replace(self._path(source), self._path(destination))

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            os.remove(self._path(name))

    def remove_folder(self, folder: str) -> None:
        shutil.rmtree(self._path(folder), ignore_errors=True)  # What a losing run still adds is left to the next.

    def each(self, operation: Callable[[str], T], names: Iterable[str]) -> list[T]:
        return [operation(name) for name in names]

    def sync(self, names: Iterable[str]) -> None:
        for folder in {os.path.dirname(name) for name in names}:
            _sync(self._path(folder))

    @contextmanager
    def locked(self) -> Iterator[bool]:
        private = Path(self._path(PRIVATE))
        made = [folder for folder in (private, *private.parents) if not folder.exists()]
        private.mkdir(parents=True, exist_ok=True)
        with open(private / "lock", "ab") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Locked(f"another run is writing to {self.name}; try again when it has ended") from None
            try:
                yield True
            finally:
                with suppress(OSError):
                    if os.listdir(private) == ["lock"]:  # The run was refused, and should leave no trace.
                        os.remove(lock.name)
                        for folder in made:
                            folder.rmdir()

    def _stat(self, name: str) -> object:
        return os.lstat(self._path(name))

    @contextmanager
    def _temporary(self, name: str, data: bytes) -> Iterator[str]:
        """The file, alone in a folder whose number is below any commit's, so that it is swept up if it is left."""
        folder, base = f"{STAGING}/0-{unique()}", os.path.basename(name)
        try:
            with self.writing_to(folder) as local:
                (local / base).write_bytes(data)
            yield f"{folder}/{base}"
        finally:
            self.remove_folder(folder)

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}"


def files_under(folder: Path) -> list[str]:
    start = len(str(folder)) + 1
    return sorted(f"{parent}/{name}"[start:] for parent, _, names in os.walk(folder) for name in names)


def _in_threads(operation: Callable[[str], T], names: Iterable[str]) -> list[T]:
    with ThreadPoolExecutor(REQUESTS) as threads:
        return list(threads.map(operation, names))


def _sync(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
