"""Runs without Beam's fixed cost, in which any write, move or delete can be made to fail."""

import errno
import threading
from collections import defaultdict
from contextlib import contextmanager
from enum import Enum, auto
from functools import wraps

import pytest

from pagebeam.extraction.document import Document
from pagebeam.extraction.extractor import Extractor
from pagebeam.lake import commits, writing
from pagebeam.lake.store import BucketStore, DiskStore
from pagebeam.pipeline import local
from pagebeam.records.diagnostics import JobError
from pagebeam.records.options import Options


def plain_slice(transaction, tasks, before, *, last):
    """The steps of a slice's graph, called in order."""
    extractor, documents = Extractor(transaction.options.only(Options)), []
    for started in extractor.start([task.source for task in tasks if task.source]):
        pieces = [*started.pieces, *map(extractor.read, started.windows)]
        pieces += [extractor.recognise(window) for piece in pieces for window in piece.ocr_windows()]
        documents.append(Document(started.plan, pieces))
    work, edits = writing.write_group(transaction, "group", tasks, documents)
    by_shard = defaultdict(list)
    for edit in edits:
        by_shard[edit.shard].append(edit)
    parts = [work, *(writing.rewrite(transaction, [shard], some) for shard, some in by_shard.items())]
    commits.publish(transaction.store, writing.commit(transaction, parts, before, last=last))


@contextmanager
def without_beam():
    """Files are then written by this process too, where `failing` reaches them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(local, "_run_slice", plain_slice)
        patch.setattr(writing, "_in_child", lambda stage, *args: stage(*args))
        yield


class Killed(BaseException):
    pass


class Fault(Enum):
    REFUSED = auto()  # The operation fails, and later ones work.
    UNANSWERED = auto()  # It takes effect, but seems to fail.
    KILLED = auto()  # Neither it nor any later one takes effect.


class Failing:
    def __init__(self, at, fault):
        self.struck = False
        self._left, self._fault, self._lock = at, fault, threading.Lock()

    def wrap(self, operation):
        @wraps(operation)
        def wrapped(*args, **settings):
            with self._lock:
                self._left -= 1
                now = self._left == -1
                self.struck |= now
            if self.struck and self._fault is Fault.KILLED:
                raise Killed
            if not now:
                return operation(*args, **settings)
            if self._fault is Fault.UNANSWERED:
                operation(*args, **settings)
            raise OSError(errno.ENOSPC, "No space left on device")

        return wrapped


@contextmanager
def failing(at, fault):
    """Make the operation numbered `at` fail. Whatever is then running must end with an error."""
    failure = Failing(at, fault)
    with pytest.MonkeyPatch.context() as patch:
        for kind in (DiskStore, BucketStore):
            for name in ("put", "create", "move", "remove", "remove_folder"):
                patch.setattr(kind, name, failure.wrap(getattr(kind, name)))
            patch.setattr(kind, "writing_to", _writing_to(kind.writing_to, failure))
        try:
            yield failure
        except (Killed, JobError, OSError):
            if not failure.struck:
                raise
        else:
            assert not failure.struck


def _writing_to(real, failure):
    @contextmanager
    def writing_to(store, folder):
        with real(store, folder) as local:
            yield local
        failure.wrap(lambda: None)()

    return writing_to
