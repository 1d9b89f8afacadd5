"""The work of one ordinary operator, as the stream checker and graphs see it."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
from ctypes import byref, c_int, c_void_p
from dataclasses import dataclass, field
from types import FrameType
from typing import Callable

import torch

from . import _native

_NO_STREAM = c_void_p(-1)
_OWN_FOLDERS = (os.path.dirname(__file__) + os.sep, os.path.dirname(torch.__file__) + os.sep)
_HostFunction = ctypes.CFUNCTYPE(None, c_void_p)


@dataclass
class Capture:
    """What a graph holds of the ordinary operators that it has captured."""

    functions: list[object] = field(default_factory=list)
    errors: list[BaseException] = field(default_factory=list)  # of the replay


class _ThreadState(threading.local):
    capture: Capture | None = None


state = _ThreadState()


def _calling_line() -> str:
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_code.co_filename.startswith(_OWN_FOLDERS):
        frame = frame.f_back
    return "" if frame is None else f" at {os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"


def is_capturing(stream: c_void_p) -> bool:
    status = c_int()
    _native.call("aclmdlRICaptureGetInfo", stream, byref(status), None)
    return status.value != 0


class Task:
    """It is on the current stream. Findings know it by its operator and the line of Python that called it."""

    def __init__(self, operator: str, device: torch.device) -> None:
        self.what = f"{operator}{_calling_line()}"
        self.device = device
        self.stream = c_void_p(_native.device.ascsim_torch_current_stream(-1 if device.index is None else device.index))
        self._capture = state.capture if state.capture is not None and is_capturing(self.stream) else None

    @property
    def is_captured(self) -> bool:
        return self._capture is not None

    def run(self, work: Callable[[], object]) -> None:
        """Now, or else each time that the graph which captures it is replayed."""
        capture = self._capture
        if capture is None:
            work()
            return

        def replay(_argument: object) -> None:
            try:
                with torch.inference_mode():
                    work()
            except BaseException as error:
                capture.errors.append(error)

        capture.functions.append(_HostFunction(replay))
        _native.call("aclrtLaunchHostFunc", self.stream, capture.functions[-1], None)
        self.stream = _NO_STREAM  # the host has waited for the stream by the time that it calls the function

    def wait(self) -> None:
        """For a result that the host gets."""
        if self.is_captured:
            raise RuntimeError(f"{self.what} waits for its stream, which is being captured in a graph")
        _native.simulator.aclrtSynchronizeStream(self.stream)  # a launch that failed has been reported
