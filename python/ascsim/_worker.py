"""The parent's side of the worker processes. A worker has one device, so there is one for each chip in use."""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import mmap
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any, Mapping

from ._errors import InputError, NotModelled
from ._installation import LIBRARY
from ._library import BAD_INPUT, OK

__tracebackhide__ = True  # pytest then shows the caller's line

# It imports two modules of the package, and neither NumPy nor anything of the user's.
_START = """
import sys, types
sys.modules["ascsim"] = types.ModuleType("ascsim")
sys.modules["ascsim"].__path__ = [sys.argv[1]]
from ascsim._server import main
main(*sys.argv[2:])
"""
# Shared memory beyond this is given back after the launch that needed it.
_KEPT_BYTES = 16 << 20


def _memory_file() -> int:
    """Not by os.memfd_create, which conda's Python lacks."""
    close_on_exec = 1
    file: int = ctypes.CDLL(None, use_errno=True).memfd_create(b"ascsim", close_on_exec)
    if file < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return file


class Process:
    """One life of a worker. Handles that it gives out end with it."""

    def __init__(self) -> None:
        if not LIBRARY.exists():
            raise InputError(f"there is no {LIBRARY}; import ascsim from its wheel, or after `ascsim env`")
        with contextlib.ExitStack() as own, contextlib.ExitStack() as theirs:
            def pipe(is_read_here: bool) -> tuple[int, int]:
                near, far = os.pipe()[::1 if is_read_here else -1]
                theirs.callback(os.close, far)
                own.callback(os.close, near)
                return near, far

            def memory_file() -> int:
                file = _memory_file()
                own.callback(os.close, file)
                return file

            _, lifeline = pipe(is_read_here=False)
            self._requests, requests = pipe(is_read_here=False)
            self._replies, replies = pipe(is_read_here=True)
            self._shared_file, self._stdout, self._stderr = memory_file(), memory_file(), memory_file()
            os.ftruncate(self._shared_file, _KEPT_BYTES)
            self.shared = mmap.mmap(self._shared_file, _KEPT_BYTES)
            passed = [lifeline, requests, replies, self._shared_file]
            # In a session of its own, so that Ctrl-C reaches Python alone.
            self._child = subprocess.Popen(
                [sys.executable, "-I", "-S", "-B", "-c", _START, Path(__file__).parent, LIBRARY, *map(str, passed)],
                stdin=subprocess.DEVNULL, stdout=self._stdout, stderr=self._stderr, pass_fds=passed,
                start_new_session=True)
            self._descriptors = own.pop_all()
        self._settings: Mapping[str, object] = {}
        self.is_alive = True

    def has_ended(self) -> bool:
        return not self.is_alive or self._child.poll() is not None

    def share(self, size: int) -> None:
        """Makes `shared` at least so large, and not much larger."""
        size = max(size, _KEPT_BYTES)
        if self.is_alive and size != len(self.shared):
            os.ftruncate(self._shared_file, size)
            self.shared = mmap.mmap(self._shared_file, size)

    def configure(self, settings: Mapping[str, object]) -> None:
        if settings != self._settings:
            self._settings = {}
            self.call("configure", settings=settings)
            self._settings = settings

    def call(self, method: str, /, **arguments: object) -> Any:
        request = memoryview(pickle.dumps((_working_folder(), method, arguments)))
        try:
            while request:
                request = request[os.write(self._requests, request):]
            with open(self._replies, "rb", closefd=False) as replies:
                status, result = pickle.load(replies)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise NotModelled(f"the simulator's process {self._cause_of_end()}", "died") from None
        except BaseException:  # such as Ctrl-C, or a test's time limit
            self.end()
            raise
        self._pass_on_output()
        if status != OK:
            raise InputError(result) if status == BAD_INPUT else NotModelled(result)
        return result

    def _cause_of_end(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        self.end()
        status = self._child.returncode
        return f"was killed by {signal.Signals(-status).name}" if status < 0 else f"ended with the status {status}"

    def _pass_on_output(self) -> None:
        """Through Python's own streams, which notebooks and pytest capture."""
        for file, stream in ((self._stdout, sys.stdout), (self._stderr, sys.stderr)):
            if size := os.lseek(file, 0, os.SEEK_CUR):
                text = os.pread(file, size, 0).decode(errors="replace")
                os.ftruncate(file, 0)
                os.lseek(file, 0, os.SEEK_SET)
                print(text, end="", file=stream)

    def end(self) -> None:
        if not self.is_alive:
            return
        self.is_alive = False
        with self._descriptors:
            if self._child.returncode is None:
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
            self._pass_on_output()

    def dismiss(self) -> None:
        """Lets an idle one remove its scratch files first."""
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            if self.is_alive:
                os.write(self._requests, pickle.dumps(None))
                self._child.wait(2)
        self.end()

    def disown(self) -> None:
        """In a forked copy of its parent."""
        self.is_alive = False
        self._descriptors.close()
        self._child.returncode = 0


def _working_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return "/"


class Worker:
    """Starts a process when one is needed, and another if that has ended. Hold `lock` while using it."""

    def __init__(self, device: Mapping[str, object]) -> None:
        self.lock = threading.RLock()
        self._device = device
        self._process: Process | None = None

    def process(self) -> Process:
        if self._process is None or self._process.has_ended():
            if self._process is not None:
                self._process.end()
            process = Process()
            try:
                process.call("configure", settings=dict(self._device, quiet=True))
            except BaseException:
                process.end()
                raise
            self._process = process
        return self._process

    def dismiss(self) -> None:
        if self._process is not None:
            self._process.dismiss()

    def disown(self) -> None:
        self.lock = threading.RLock()
        if self._process is not None:
            self._process.disown()


_workers: dict[object, Worker] = {}


def worker_for(chip: str | None, cores: int | None, chosen_by: str | None = None) -> Worker:
    """`chosen_by` is an input that may name a chip of its own."""
    chip = chip or os.environ.get("ASCSIM_CHIP") or None
    device: dict[str, object] = {name: value for name, value in (("chip", chip), ("cores", cores)) if value is not None}
    return _workers.setdefault((chip, cores, None if chip else chosen_by), Worker(device))


@atexit.register
def _dismiss_workers() -> None:
    for worker in _workers.values():
        worker.dismiss()


def _disown_workers() -> None:
    for worker in _workers.values():
        worker.disown()


os.register_at_fork(after_in_child=_disown_workers)
