"""Launches examples/add from Python 10,000 times. Prints the median milliseconds, and the MiB that memory grew by."""

import os
import statistics
import time
from pathlib import Path

import numpy as np

import ascsim

add = ascsim.load(Path(__file__).parents[3] / "examples/add/add.cpp", chip="910b").add
x = np.arange(2048, dtype=np.float32)


def launch():
    start = time.perf_counter()
    z = ascsim.empty_like(x)
    add[8](x, x, z, len(x))
    seconds = time.perf_counter() - start
    assert (z == x + x).all()
    return seconds


def resident_mib():
    processes = [os.getpid(), *Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()]
    return sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in processes) * os.sysconf(
        "SC_PAGESIZE") / 2**20


times = np.ones(10_000)
for _ in range(100):
    launch()
before = resident_mib()
for index in range(len(times)):
    times[index] = launch()
grown = resident_mib() - before
print(statistics.median(times) * 1e3, grown)
