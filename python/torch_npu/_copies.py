"""Moves a tensor's elements between the device and the host, and no byte beside them."""

from __future__ import annotations

import ctypes
import math
from ctypes import POINTER, byref, c_char_p, c_int64, c_size_t, c_void_p

import torch
from torch import Tensor

from . import _native
from ._tasks import Task


class _StridedCopy(ctypes.Structure):
    _fields_ = [("to", c_void_p), ("source", c_void_p), ("run_bytes", c_size_t), ("rank", c_size_t),
                ("extents", POINTER(c_int64)), ("to_strides", POINTER(c_int64)), ("from_strides", POINTER(c_int64)),
                ("undefined", c_void_p)]


class Runs:
    """The fewest runs of bytes that copy one tensor to another of the same shape and dtype."""

    def __init__(self, target: Tensor, source: Tensor) -> None:
        self._target, self._source = target, source
        self._run_bytes = size = target.element_size()
        self._dimensions: list[tuple[int, int, int]] = []  # the extent and both strides, outermost first
        for to_stride, from_stride, extent in sorted(zip(target.stride(), source.stride(), target.shape)):
            if extent == 1 or (to_stride == from_stride == 0 and extent != 0):
                continue
            if to_stride * size == from_stride * size == self._run_bytes:
                self._run_bytes *= extent
            else:
                self._dimensions.insert(0, (extent, to_stride * size, from_stride * size))

    @property
    def are_scattered(self) -> bool:
        return self._run_bytes < 256 and math.prod(extent for extent, _, _ in self._dimensions) > 4096

    def copy(self, task: Task, undefined: Tensor | None = None) -> None:
        """`undefined` has the bytes of the host's side, as in ascsim.h."""
        rank = len(self._dimensions)
        columns = [(c_int64 * rank)(*(each[index] for each in self._dimensions)) for index in range(3)]
        copy = _StridedCopy(self._target.data_ptr(), self._source.data_ptr(), self._run_bytes, rank, *columns,
                            None if undefined is None else undefined.data_ptr())
        _native.call("ascsim_copy", task.what.encode(errors="replace"), byref(copy), task.stream)


def may_be_undefined(tensor: Tensor) -> bool:
    """Whether any byte from its first element to its last is."""
    if tensor.numel() == 0:
        return False
    span = sum((extent - 1) * stride for extent, stride in zip(tensor.shape, tensor.stride())) + 1
    ranges = c_char_p()
    _native.call("ascsim_undefined_ranges", c_void_p(tensor.data_ptr()), c_size_t(span * tensor.element_size()),
                 byref(ranges))
    return ranges.value != b"[]"


def dense_like(tensor: Tensor, device: torch.device | str) -> Tensor:
    """An empty tensor without gaps, whose dimensions lie in the same order and are expanded alike."""
    strides, elements = [0] * tensor.dim(), 1
    for index in sorted(reversed(range(tensor.dim())), key=tensor.stride().__getitem__):
        if tensor.stride(index) != 0 or tensor.shape[index] <= 1:
            strides[index] = elements
            elements *= max(tensor.shape[index], 1)
    dense = torch.empty_strided(tensor.shape, strides, dtype=tensor.dtype, device=device)
    if tensor.is_conj():
        torch._C._set_conj(dense, True)
    if tensor.is_neg():
        torch._C._set_neg(dense, True)
    return dense


def bytes_of(tensor: Tensor) -> Tensor:
    """All of its storage."""
    return torch.empty(0, dtype=torch.uint8, device=tensor.device).set_(tensor.untyped_storage())
