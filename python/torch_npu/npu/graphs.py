"""Graphs: the launches and ordinary operators of a stream, captured once and replayed."""

from __future__ import annotations

import contextlib
import itertools
import weakref
from ctypes import byref, c_uint64, c_void_p
from typing import Iterator

from .. import _native, _tasks
from . import streams
from ._devices import synchronize

_MODES = {"global": 0, "thread_local": 1, "relaxed": 2}  # as in acl.h
_pools = itertools.count(1)


def _current_handle() -> c_void_p:
    return c_void_p(streams.current_stream().npu_stream)


def _destroy(handle: c_void_p, pool: c_uint64) -> None:
    _native.call("aclmdlRIDestroy", handle)
    _native.device.ascsim_torch_release_pool(pool)


class NPUGraph:
    """No memory is reused while a graph is captured, so sharing a pool makes no difference."""

    def __init__(self) -> None:
        self._pool = c_uint64(next(_pools))
        self._handle = c_void_p()
        self._capture = _tasks.Capture()
        self._destroy: weakref.finalize[..., NPUGraph] | None = None

    def capture_begin(self, pool: object = None, capture_error_mode: str = "global") -> None:
        if capture_error_mode not in _MODES:
            raise ValueError(f"`capture_error_mode` is one of {', '.join(_MODES)}, not {capture_error_mode!r}")
        if streams.current_stream() == streams.default_stream():
            raise RuntimeError("a graph cannot be captured on the default stream")
        self.reset()
        _native.call("aclmdlRICaptureBegin", _current_handle(), _MODES[capture_error_mode])
        _native.device.ascsim_torch_capture_into(self._pool)
        _tasks.state.capture = self._capture

    def capture_end(self) -> None:
        _tasks.state.capture = None
        _native.device.ascsim_torch_capture_into(c_uint64(0))
        _native.call("aclmdlRICaptureEnd", _current_handle(), byref(self._handle))
        self._destroy = weakref.finalize(self, _destroy, self._handle, self._pool)

    def replay(self) -> None:
        if not self._handle:
            raise RuntimeError("the graph has not been captured")
        self._capture.errors.clear()
        _native.call("aclmdlRIExecuteAsync", self._handle, _current_handle())
        if self._capture.errors:
            raise self._capture.errors[0]

    def reset(self) -> None:
        if self._destroy is not None:
            self._destroy()
        self._handle, self._capture = c_void_p(), _tasks.Capture()

    def pool(self) -> tuple[int, int]:
        return self._pool.value, 0


def graph_pool_handle() -> tuple[int, int]:
    return 0, next(_pools)


def is_current_stream_capturing() -> bool:
    return _tasks.is_capturing(_current_handle())


@contextlib.contextmanager
def graph(npu_graph: NPUGraph, pool: object = None, stream: streams.Stream | None = None,
          auto_dispatch_capture: bool = False, capture_error_mode: str = "global") -> Iterator[None]:
    """`auto_dispatch_capture` concerns only the vendor's attention operators."""
    synchronize()
    with streams.stream(streams.Stream() if stream is None else stream):
        npu_graph.capture_begin(pool, capture_error_mode)
        try:
            yield
        finally:
            npu_graph.capture_end()
