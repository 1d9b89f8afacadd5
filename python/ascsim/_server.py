"""The worker: a program that holds the simulator, and serves the requests of its parent one at a time.

A request is a method of Server with its arguments, and the tensors' bytes lie in memory that both processes map.
"""

from __future__ import annotations

import contextlib
import ctypes
import fcntl
import mmap
import os
import pickle
import signal
import sys
import tempfile
from typing import Any, Callable, Iterator, Mapping, Sequence

from ._library import BAD_INPUT, OK, OUTPUT, WORKSPACE, Library, Refusal

# An allocation: its `name` and `size`. Unless it is a workspace, also the `place` of its bytes in the shared memory,
# and which of them are `defined`.
Allocation = Mapping[str, Any]
Pointer = tuple[int, int]  # the index of an allocation, and an offset in it
Reply = dict[str, Any]


class Server:
    def __init__(self, library: Library, shared_file: int) -> None:
        self._library = library
        self._shared_file = shared_file
        self._shared: mmap.mmap | None = None
        self._plan = 0

    def configure(self, settings: Mapping[str, object]) -> None:
        self._library.configure(settings)

    def load(self, what: Mapping[str, object]) -> tuple[int, Any]:
        return self._library.load(what)

    def open_operator(self, folder: str, options: Mapping[str, object]) -> tuple[int, Any]:
        return self._library.open_operator(folder, options)

    def launch(self, allocations: Sequence[Allocation], module: int, kernel: str,
               values: Sequence[tuple[bytes, Sequence[tuple[int, Pointer]]]], options: Mapping[str, int]) -> Reply:
        def start(addresses: Sequence[int]) -> None:
            filled = []
            for data, pointers in values:
                value = bytearray(data)
                for at, (index, offset) in pointers:
                    value[at:at + 8] = (addresses[index] + offset).to_bytes(8, "little")
                filled.append(bytes(value))
            workspace = next((address for address, each in zip(addresses, allocations) if "place" not in each), 0)
            self._library.launch(module, kernel, filled, workspace=workspace, **options)

        return self._run(allocations, start)

    def plan(self, allocations: Sequence[Allocation], operator: int, call: Mapping[str, Any]) -> Any:
        """For the next run_plan. In `call`, an input's address is a Pointer."""
        def placed(item: Any, addresses: Sequence[int]) -> Any:
            if isinstance(item, list):
                return [placed(each, addresses) for each in item]
            if item is None or "address" not in item:
                return item
            index, offset = item["address"]
            return {**item, "address": addresses[index] + offset}

        if self._plan:
            self._library.destroy_plan(self._plan)
            self._plan = 0
        with self._allocated(allocations) as addresses:
            self._plan = self._library.plan_call(operator, {**call, "inputs": placed(call["inputs"], addresses)})
        return self._library.describe_plan(self._plan)

    def run_plan(self, allocations: Sequence[Allocation], tensors: Sequence[Pointer]) -> Reply:
        def start(addresses: Sequence[int]) -> None:
            self._library.run_plan(self._plan, [addresses[index] + offset for index, offset in tensors])

        return {**self._run(allocations, start), "plan": self._library.describe_plan(self._plan)}

    def trace(self, method: str, arguments: Mapping[str, Any], format: str, file: str) -> None:
        """Makes that launch for its timeline alone."""
        with tempfile.TemporaryDirectory(prefix="ascsim-") as folder:
            self._library.configure({"save_next_launch": folder})
            try:
                getattr(self, method)(**arguments)
            finally:
                self._library.configure({"save_next_launch": ""})
            self._library.write_timeline(folder, format, file)

    def _shared_address(self) -> int:
        size = os.fstat(self._shared_file).st_size
        if self._shared is None or len(self._shared) != size:
            self._shared = mmap.mmap(self._shared_file, size)
        return ctypes.addressof(ctypes.c_char.from_buffer(self._shared))

    @contextlib.contextmanager
    def _allocated(self, allocations: Sequence[Allocation]) -> Iterator[list[int]]:
        shared = self._shared_address()
        addresses: list[int] = []
        try:
            for each in allocations:
                flags = WORKSPACE if "place" not in each else 0 if each["defined"] else OUTPUT
                addresses.append(self._library.allocate(each["size"], each["name"], flags))
                for begin, end in each.get("defined", []):
                    self._library.write(addresses[-1] + begin, shared + each["place"] + begin, end - begin)
            yield addresses
        finally:
            for address in addresses:
                self._library.free(address)

    def _run(self, allocations: Sequence[Allocation], start: Callable[[Sequence[int]], None]) -> Reply:
        status, message = OK, ""
        undefined = []
        with self._allocated(allocations) as addresses:
            try:
                start(addresses)
            except Refusal as refusal:
                status, message = refusal.status, str(refusal)
            report = self._library.take_report()
            if status == BAD_INPUT:
                raise Refusal(status, message)
            shared = self._shared_address()
            for address, each in zip(addresses, allocations):
                has_bytes = "place" in each and each["size"] > 0
                if has_bytes:
                    self._library.read(shared + each["place"], address, each["size"])
                undefined.append(self._library.undefined_ranges(address, each["size"]) if has_bytes else [])
        return {"status": status, "message": message, "report": report, "undefined": undefined}


def _end_with_parent(lifeline: int) -> None:
    """When that pipe loses its writer, Linux kills this process group, compilers and tilings included."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    with contextlib.suppress(BlockingIOError):
        os.read(lifeline, 1)
        sys.exit()  # it has gone already


def main(library: str, *descriptors: str) -> None:
    lifeline, request_pipe, reply_pipe, shared_file = map(int, descriptors)
    for descriptor in (lifeline, request_pipe, reply_pipe, shared_file):
        os.set_inheritable(descriptor, False)
    _end_with_parent(lifeline)
    server = Server(Library(library), shared_file)
    flush_all = ctypes.CDLL(None).fflush
    with open(request_pipe, "rb") as requests, open(reply_pipe, "wb") as replies:
        while requests.peek(1) and (request := pickle.load(requests)):
            folder, method, arguments = request
            with contextlib.suppress(OSError):  # reports then have longer paths
                os.chdir(folder)
            try:
                reply = OK, getattr(server, method)(**arguments)
            except Refusal as refusal:
                reply = refusal.status, str(refusal)
            flush_all(None)
            pickle.dump(reply, replies)
            replies.flush()
