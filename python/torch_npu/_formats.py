"""FRACTAL_NZ, the layout of the cube unit's weights. Such a tensor keeps its shape, and only its storage differs."""

from __future__ import annotations

import enum
import warnings
from ctypes import POINTER, byref, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Any, Sequence

import torch
from torch import Tensor

from ascsim import NotModelled

from . import _native
from ._copies import Runs, bytes_of, dense_like
from ._tasks import Task
from .npu import config

_BLOCK_ROWS = 16
_INTEGERS = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64, 16: torch.complex128}


class Format(enum.IntEnum):
    UNDEFINED = -1
    NCHW = 0
    NHWC = 1
    ND = 2
    NC1HWC0 = 3
    FRACTAL_Z = 4
    NDHWC = 27
    FRACTAL_NZ = 29
    NCDHW = 30
    NDC1HWC0 = 32


@dataclass(frozen=True)
class _Blocks:
    shape: Sequence[int]
    element_bytes: int

    @property
    def physical_shape(self) -> list[int]:
        *batch, rows, columns = self.shape
        width = 32 if self.element_bytes == 1 else 16
        return [*batch, -(-columns // width), -(-rows // _BLOCK_ROWS), _BLOCK_ROWS, width]

    def elements_of(self, tensor: Tensor) -> Tensor:
        return bytes_of(tensor).view(_INTEGERS[self.element_bytes])

    def unpack(self, blocks: Tensor) -> Tensor:
        rows = blocks.view(self.physical_shape).movedim(-4, -2).flatten(-2).flatten(-3, -2)
        return rows[..., :self.shape[-2], :self.shape[-1]].contiguous()

    def pack(self, plain: Tensor) -> Tensor:
        *batch, across, down, height, width = self.physical_shape
        padded = plain.new_zeros([*batch, down * height, across * width])
        padded[..., :self.shape[-2], :self.shape[-1]] = plain.view(list(self.shape))
        return padded.view(*batch, down, height, across, width).movedim(-2, -4).contiguous().view(-1)


def _blocks_of(tensor: Tensor) -> _Blocks | None:
    shape, element_bytes = POINTER(c_int64)(), c_size_t()
    rank = _native.device.ascsim_torch_nz_shape(c_void_p(tensor.untyped_storage()._cdata), byref(shape),
                                                byref(element_bytes))
    return _Blocks(shape[:rank], element_bytes.value) if rank else None


def is_nz(tensor: Tensor) -> bool:
    return _blocks_of(tensor) is not None


def _in_place_of(tensor: Tensor, storage: Tensor) -> Tensor:
    """The same view of that storage on the host."""
    view = storage.new_empty(0, dtype=tensor.dtype)
    return view.set_(storage.untyped_storage(), tensor.storage_offset(), tensor.shape, tensor.stride())


def _read_plain(task: Task, tensor: Tensor, blocks: _Blocks, is_judged: bool) -> Tensor:
    stored = blocks.elements_of(tensor)
    on_host = dense_like(stored, "cpu")
    Runs(on_host, stored).copy(task, None if is_judged else torch.empty_like(on_host))
    return blocks.unpack(on_host)


def read(task: Task, tensor: Tensor) -> Tensor:
    """A copy on the host, of a tensor of either format."""
    on_host = dense_like(tensor, "cpu")
    if blocks := _blocks_of(tensor):
        plain = _in_place_of(tensor, _read_plain(task, tensor, blocks, is_judged=True))
        unexpanded = tuple(slice(None if stride else 1) for stride in tensor.stride())
        on_host[unexpanded] = plain[unexpanded]
    else:
        Runs(on_host, tensor).copy(task)
    return on_host


def write(task: Task, tensor: Tensor, values: Tensor) -> None:
    """Takes values of the tensor's shape and dtype, on the host."""
    if blocks := _blocks_of(tensor):
        plain = _read_plain(task, tensor, blocks, is_judged=False)
        _in_place_of(tensor, plain).copy_(values)
        tensor, values = blocks.elements_of(tensor), blocks.pack(plain)
    Runs(tensor, values).copy(task)


def get_npu_format(tensor: Tensor) -> int:
    if tensor.device.type != "npu":
        raise RuntimeError(f"only a tensor on an NPU has a format, and this is on {tensor.device}")
    return Format.FRACTAL_NZ if is_nz(tensor) else Format.ND


def npu_format_cast(tensor: Tensor, acl_format: int | Tensor, **options: Any) -> Tensor:
    """Takes a format, or a tensor that has it."""
    wanted = get_npu_format(acl_format) if isinstance(acl_format, Tensor) else acl_format
    if wanted in (Format.NCHW, Format.NCDHW):
        wanted = Format.ND
    if given := [name for name, value in options.items() if value is not None]:
        raise NotModelled(f"torch_npu.npu_format_cast with {given[0]}")
    if wanted != Format.ND and not config.allow_internal_format:
        warnings.warn("the tensor stays ND, since torch.npu.config.allow_internal_format is False", stacklevel=2)
        wanted = Format.ND
    if wanted == get_npu_format(tensor):
        return tensor
    if wanted == Format.ND:
        return torch.empty(tensor.shape, dtype=tensor.dtype, device=tensor.device).copy_(tensor)
    if wanted != Format.FRACTAL_NZ or tensor.dim() < 2:
        raise NotModelled(f"torch_npu.npu_format_cast to format {int(wanted)} of a tensor of rank {tensor.dim()}")
    storage = torch.empty(_Blocks(tensor.shape, tensor.element_size()).physical_shape, dtype=tensor.dtype,
                          device=tensor.device)
    cast = storage.resize_(tensor.shape)
    _native.device.ascsim_torch_mark_nz(c_void_p(cast._cdata))
    return cast.copy_(tensor)
