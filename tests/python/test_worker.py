import concurrent.futures
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import ascsim


def children_of(pid):
    return [int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()]


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def resident_kib(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") // 1024


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def adds_one(kernels, start=0):
    x = np.full(1, start, np.int32)
    kernels.add_one[1](x, x, 1, 1)
    return x[0] == start + 1


@pytest.mark.parametrize("name,arguments,code", [("crashes", [8], "crash|out-of-bounds"), ("hangs", [], "deadlock")])
def test_a_crash_or_a_hang_ends_only_its_launch(kernels, name, arguments, code):
    with pytest.raises(ascsim.HazardError, match=code):
        kernels[name][1](*arguments)
    assert adds_one(kernels)


def test_an_endless_kernel_ends_at_its_timeout(source):
    kernels = ascsim.load(source, chip="910b", timeout=0.2)
    with pytest.raises(ascsim.NotModelled) as raised:
        kernels.endless[1]()
    assert raised.value.reason == "timeout"
    assert adds_one(kernels)


def test_a_killed_worker_is_replaced(kernels):
    assert adds_one(kernels)
    workers = children_of(os.getpid())

    def kill_them_in_the_launch():
        wait_until(lambda: "R" in map(state_of, workers) and state_of(os.getpid()) == "S")
        for worker in workers:
            os.kill(worker, signal.SIGKILL)

    threading.Timer(0.2, kill_them_in_the_launch).start()
    with pytest.raises(ascsim.NotModelled, match="killed by SIGKILL"):
        kernels.endless[1]()
    assert adds_one(kernels)


def start_endless(source):
    script = f"""
import ascsim, os, time
kernels = ascsim.load({str(source)!r}, chip="910b")
if os.fork() == 0:  # a copy that lives on must not keep the worker alive
    os.setsid()
    os.read(0, 1)
    os._exit(0)
try:
    print("ready", flush=True)
    kernels.endless[1]()
except KeyboardInterrupt:
    kernels.says[1](7)
"""
    python = subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                              start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert python.stdout.readline() == "ready\n"
    worker = children_of(python.pid)[0]
    wait_until(lambda: state_of(worker) == "R" and state_of(python.pid) == "S")
    return python, worker


def test_ctrl_c_ends_the_launch_and_python_goes_on(source):
    python, worker = start_endless(source)
    os.killpg(python.pid, signal.SIGINT)
    assert "the number is 7" in python.communicate()[0]
    assert (python.returncode, state_of(worker)) == (0, "Z")


def test_no_worker_outlives_a_killed_parent(source):
    python, worker = start_endless(source)
    python.kill()
    wait_until(lambda: state_of(worker) == "Z")
    python.communicate()


def test_threads_and_forked_processes_launch(kernels):
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda start: adds_one(kernels, start), range(40)))
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(42 if adds_one(kernels) else 1))
    child.start()
    child.join()
    assert child.exitcode == 42 and adds_one(kernels)


def test_tensors_may_outgrow_the_shared_memory(kernels):
    x = np.zeros(10 << 20, np.int32)
    kernels.add_one[1](x, x, 2, len(x) - 1)
    assert (x[0], x[-1], x.sum()) == (1, 1, 2)
    assert adds_one(kernels)


def test_memory_stays_flat(kernels):
    def resident_after(launches):
        x = np.ones(1024, np.float32)
        for _ in range(launches):
            kernels.copy_bytes[1](x, ascsim.empty_like(x), 4096)
        return sum(map(resident_kib, [os.getpid(), *children_of(os.getpid())]))

    before = resident_after(500)
    assert resident_after(3000) - before < 1024
