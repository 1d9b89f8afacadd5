"""What launches of kernels and of operators share: their settings, and the way of their tensors."""

from __future__ import annotations

import os
import shlex
import sys
from dataclasses import dataclass
from typing import Any, Callable, Iterable, Mapping, Sequence, TypeVar, Union

import numpy as np

from . import _verdict
from ._errors import NotModelled
from ._library import NO_VERDICT
from ._regions import regions_of
from ._run import PathLike, Run, Tracer
from ._tensors import Bytes, Tensor, kind_of
from ._values import Target, Workspace
from ._worker import Process, Worker

__tracebackhide__ = True  # pytest then shows the caller's line

Item = TypeVar("Item")
Defines = Union[str, Sequence[str], Mapping[str, object]]
Paths = Union[PathLike, Sequence[PathLike]]


def absolute_paths(paths: Paths) -> list[str]:
    return [os.path.abspath(path) for path in ([paths] if isinstance(paths, (str, os.PathLike)) else paths)]


def compile_options(defines: Defines, includes: Paths, auto_sync: bool | None,
                    opbase: PathLike | None) -> dict[str, object]:
    if isinstance(defines, Mapping):
        defines = [name if value is None else f"{name}={int(value) if isinstance(value, bool) else value}"
                   for name, value in defines.items()]
    options: dict[str, object] = {"defines": [defines] if isinstance(defines, str) else list(defines),
                                  "includes": absolute_paths(includes)}
    if auto_sync is not None:
        options["auto_sync"] = auto_sync
    if opbase is not None:
        options["opbase"] = os.path.abspath(opbase)
    return options


def bind(owner: str, names: Sequence[str], positional: Sequence[object],
         named: Mapping[str, object]) -> dict[str, object]:
    """Gives the arguments by the names of their parameters."""
    signature = f"{owner}({', '.join(names)})"
    if len(positional) > len(names):
        raise TypeError(f"{signature} takes {len(names)} arguments, but is given {len(positional)}; "
                        f"the first too many is {kind_of(positional[len(names)])}")
    bound = dict(zip(names, positional))
    for name, value in named.items():
        if name not in names:
            raise TypeError(f"{signature} has no parameter `{name}`")
        if name in bound:
            raise TypeError(f"{signature} is given `{name}` twice")
        bound[name] = value
    return bound


@dataclass(frozen=True)
class Checks:
    strict: bool
    werror: bool
    timeout: float

    def apply_to(self, process: Process) -> None:
        label = _verdict.label or shlex.join(sys.argv) or "python"
        process.configure({"strict": self.strict, "werror": self.werror, "timeout": self.timeout, "label": label})


class Loaded:
    """Something that a worker has opened, and that the next opens again if that one ends."""

    def __init__(self, worker: Worker, method: str, **arguments: object) -> None:
        self._worker = worker
        self._open: Callable[[Process], Any] = lambda process: process.call(method, **arguments)
        self._process: Process | None = None
        self.handle = 0
        self.description: Any = None
        with worker.lock:
            self.process()

    def process(self) -> Process:
        """The one in which `handle` is good."""
        process = self._worker.process()
        if process is not self._process:
            self.handle, self.description = self._open(process)
            self._process = process
        return process


class Transfer:
    """The allocations of one request. It holds their bytes as they were when it was made."""

    def __init__(self, targets: Iterable[tuple[str, Target]]) -> None:
        named = list(targets)
        self._regions = regions_of(target for _, target in named if isinstance(target, Tensor))
        self._pointers = {id(tensor): (index, region.offset_of(tensor))
                          for index, region in enumerate(self._regions) for tensor in region.tensors}
        self._bytes = np.empty(sum(region.size for region in self._regions), np.uint8)
        self.allocations: list[dict[str, Any]] = []
        place = 0
        for region in self._regions:
            defined = region.send(self._bytes[place:place + region.size])
            self.allocations.append({"name": region.name, "size": region.size, "place": place, "defined": defined})
            place += region.size
        for name, target in named:
            if isinstance(target, Workspace) and id(target) not in self._pointers:
                self._pointers[id(target)] = len(self.allocations), 0
                self.allocations.append({"name": name, "size": int(target.size)})

    def pointer_to(self, target: Target) -> tuple[int, int]:
        return self._pointers[id(target)]

    def _shared(self, process: Process) -> Bytes:
        return np.frombuffer(process.shared, np.uint8, len(self._bytes))

    def send(self, process: Process) -> None:
        process.share(len(self._bytes))
        self._shared(process)[:] = self._bytes

    def launch(self, process: Process, method: str, arguments: Mapping[str, object]) -> Any:
        """Makes the request, and gives the tensors what the kernel wrote, even if it failed."""
        try:
            self.send(process)
            reply = process.call(method, allocations=self.allocations, **arguments)
            for region, each, undefined in zip(self._regions, self.allocations, reply["undefined"]):
                region.receive(self._shared(process)[each["place"]:][:region.size], undefined)
            return reply
        finally:
            self.release_tensors()
            process.share(0)

    def release_tensors(self) -> None:
        self._regions = []

    def trace(self, process: Process, method: str, arguments: Mapping[str, object], format: str, file: str) -> None:
        try:
            self.send(process)
            process.call("trace", method=method, arguments=dict(arguments, allocations=self.allocations),
                         format=format, file=file)
        finally:
            process.share(0)


def judged(reply: Mapping[str, Any], tracer: Tracer, outputs: Sequence[object] = ()) -> Run:
    run = Run(reply["report"], tracer)
    run.outputs = tuple(outputs)
    error = _verdict.error_of(run)
    if error is None and reply["status"] == NO_VERDICT:
        error = NotModelled(reply["message"], run=run)
    return _verdict.announce(run, error)
