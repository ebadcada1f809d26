"""What the system grants this process: cores, memory and open files."""

import errno
import math
import os
import resource
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUP = Path("/proc/self/cgroup")
_NO_ROOM_FOR_CODE = ("can't start new thread", "failed to map segment", "cannot allocate memory")


def worker_count(workers: int) -> int:
    """The `workers` option as a number: 0 is each core that this process may use, within a container's CPU quota."""
    if workers:
        return workers
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *_quotas()])


def open_file_limit() -> float:
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return math.inf if limit == resource.RLIM_INFINITY else limit


def memory_shortage() -> str | None:
    """The message for a failure to load or allocate something, if `ulimit -v` may be its cause."""
    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit == resource.RLIM_INFINITY:
        return None
    return f"out of memory: a process may map only {limit >> 20} MB. Raise `ulimit -v`, and use --max-memory-mb instead"


def exhausted_resource(error: BaseException | None) -> str | None:
    """The message for an error that comes of one of the system's limits, and not of a file or an output."""
    while error:
        if getattr(error, "errno", None) in (errno.EMFILE, errno.ENFILE):
            return f"too many open files: the limit is {open_file_limit()}. Raise `ulimit -n`, or lower --workers"
        if isinstance(error, MemoryError) or any(words in str(error).lower() for words in _NO_ROOM_FOR_CODE):
            return memory_shortage()
        error = error.__cause__ or error.__context__
    return None


@cache
def _quotas() -> list[int]:
    """In whole cores, those of this process's control group and of the groups above it."""
    quotas = []
    for group in _cgroup_folders():
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):  # Versions 2 and 1.
            with suppress(OSError, ValueError):  # No such file, or no quota.
                quota, period = (int(word) for name in names for word in (group / name).read_text().split())
                quotas += [math.ceil(quota / period)] if quota > 0 else []
    return quotas


def _cgroup_folders() -> Iterator[Path]:
    for line in OWN_CGROUP.read_text().splitlines() if OWN_CGROUP.exists() else []:
        _, controllers, path = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            own = Path(path.lstrip("/"))
            yield from (CGROUPS / controllers / group for group in (own, *own.parents))
