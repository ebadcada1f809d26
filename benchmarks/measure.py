"""What a command costs."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

PAGEBEAM = Path(sys.executable).with_name("pagebeam")
SUBJECT = [sys.executable, "-m", "benchmarks.subjects"]
REPEATS = 3


class Cost(NamedTuple):
    wall: float
    cpu: float  # With its children.
    own_cpu: float
    largest_mb: float  # Of any one process.
    total_mb: float  # Of all at once, if asked for.


def cost(*command, total_memory=False):
    began, total = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        watched = psutil.Process(process.pid)
        largest = 0
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG * total_memory):
            with suppress(psutil.NoSuchProcess):
                sizes = [member.memory_info().rss for member in (watched, *watched.children(recursive=True))]
                total, largest = max(total, sum(sizes)), max(largest, *sizes)
            time.sleep(0.1)
        wall, times = time.perf_counter() - began, watched.cpu_times()
    if process.returncode not in (0, 3):
        raise RuntimeError(f"{command} ended with {process.returncode}")
    return Cost(wall, sum(times[:4]), sum(times[:2]), largest / 2**20, total / 2**20)


def best(measure, *args, **options):
    """The least of a few tries, since all noise is upwards."""
    return min(measure(*args, **options) for _ in range(REPEATS))


def warm_cpu(name, pdfs):
    return float(subprocess.check_output([*SUBJECT, name, "warm", *pdfs]))


def in_turn(names, pdfs):
    """Each subject's least warm CPU. They take turns, so that a slow spell of the machine meets them all."""
    rounds = [{name: warm_cpu(name, pdfs) for name in names} for _ in range(REPEATS)]
    return {name: min(each[name] for each in rounds) for name in names}


def seconds_to_first_line(*command):
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        return time.perf_counter() - began
