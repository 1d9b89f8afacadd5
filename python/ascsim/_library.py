"""libascsim.so, through ctypes. It imports nothing of the package, since the worker runs without it."""

from __future__ import annotations

import ctypes
import json
import os
from ctypes import POINTER, byref, c_char_p, c_int64, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any, Mapping, Sequence

OK, FAILED, BAD_INPUT, NO_VERDICT = range(4)
WORKSPACE, OUTPUT = 4, 32

_NO_STREAM = c_void_p(-1)
_NEW = 0


class Refusal(Exception):
    """A call did not give ASCSIM_OK."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class _LaunchOptions(ctypes.Structure):
    _fields_ = [("blocks", c_uint64), ("tiling_key", c_uint64), ("dynamic_ub_bytes", c_int64),
                ("workspace", c_void_p), ("stream", c_void_p)]


def _json(value: object) -> bytes:
    return os.fsencode(json.dumps(value, ensure_ascii=False))


class Library:
    def __init__(self, path: str, mode: int = ctypes.DEFAULT_MODE) -> None:
        self._c = ctypes.CDLL(path, mode)
        self._c.ascsim_error.restype = c_char_p
        self._c.ascsim_destroy_plan.restype = None

    def _call(self, name: str, *arguments: object) -> None:
        status = getattr(self._c, "ascsim_" + name)(*arguments)
        if status != OK:
            raise Refusal(status, self._c.ascsim_error().decode(errors="replace"))

    def _address(self, name: str, *arguments: object) -> int:
        address = c_void_p()
        self._call(name, *arguments, byref(address))
        return address.value or 0

    def _tree(self, name: str, *arguments: object) -> Any:
        text = c_char_p()
        self._call(name, *arguments, byref(text))
        return json.loads(text.value or b"")

    def configure(self, settings: Mapping[str, object]) -> None:
        self._call("configure", _json(settings))

    def allocate(self, size: int, name: str, flags: int = 0) -> int:
        return self._address("allocate", c_size_t(size), name.encode(), c_uint(flags))

    def free(self, address: int) -> None:
        self._call("free", c_void_p(address))

    def write(self, address: int, source: int, size: int) -> None:
        self._call("write", c_void_p(address), c_void_p(source), c_size_t(size))

    def read(self, target: int, address: int, size: int) -> None:
        self._call("read", c_void_p(target), c_void_p(address), c_size_t(size))

    def undefined_ranges(self, address: int, size: int) -> list[tuple[int, int]]:
        return [(begin, end) for begin, end in self._tree("undefined_ranges", c_void_p(address), c_size_t(size))]

    def load(self, what: Mapping[str, object]) -> tuple[int, Any]:
        module = self._address("load", _json(what))
        return module, self._tree("describe", c_void_p(module))

    def launch(self, module: int, kernel: str, values: Sequence[bytes], *, blocks: int, tiling_key: int,
               dynamic_ub_bytes: int, workspace: int) -> None:
        options = _LaunchOptions(blocks, tiling_key, dynamic_ub_bytes, workspace, _NO_STREAM)
        pointers = ctypes.cast((c_char_p * len(values))(*values), POINTER(c_void_p))
        sizes = (c_size_t * len(values))(*map(len, values))
        self._call("launch", c_void_p(module), kernel.encode(), byref(options), pointers, sizes, c_size_t(len(values)))

    def open_operator(self, folder: str, options: Mapping[str, object]) -> tuple[int, Any]:
        operator = self._address("open_operator", os.fsencode(folder), _json(options))
        return operator, self._tree("describe_operator", c_void_p(operator))

    def plan_call(self, operator: int, call: Mapping[str, object]) -> int:
        return self._address("plan_call", c_void_p(operator), _json(call))

    def describe_plan(self, plan: int) -> Any:
        return self._tree("describe_plan", c_void_p(plan))

    def run_plan(self, plan: int, tensors: Sequence[int]) -> None:
        addresses = (c_void_p * len(tensors))(*tensors)
        self._call("run_plan", c_void_p(plan), addresses, c_size_t(len(tensors)), None, _NO_STREAM)

    def destroy_plan(self, plan: int) -> None:
        self._c.ascsim_destroy_plan(c_void_p(plan))

    def take_report(self) -> Any:
        """Of all that has happened since the last."""
        return self._tree("report", _NEW, b"json")

    def write_timeline(self, folder: str, format: str, file: str) -> None:
        self._call("write_timeline", os.fsencode(folder), format.encode(), os.fsencode(file))
