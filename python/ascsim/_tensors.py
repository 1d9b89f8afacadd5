"""Reads NumPy arrays, PyTorch tensors and other buffers in place, whatever their dtype."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import Any, Sequence

import numpy as np
from numpy.typing import NDArray

__tracebackhide__ = True  # pytest then shows the caller's line

Bytes = NDArray[np.uint8]


class _Memory:
    """Shows NumPy the memory of an object that it cannot read itself."""

    def __init__(self, owner: object, address: int, item_bytes: int, shape: Sequence[int],
                 strides: Sequence[int] | None = None) -> None:
        self.owner = owner
        self.__array_interface__ = {"version": 3, "data": (address, False), "typestr": f"|V{item_bytes}",
                                    "shape": tuple(shape), "strides": tuple(strides) if strides else None}


def bytes_at(address: int, size: int) -> Bytes:
    """The caller keeps that memory alive."""
    return np.asarray(_Memory(None, address, 1, [size])).view(np.uint8) if size else np.empty(0, np.uint8)


def address_of(array: NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])


def span_of(array: NDArray[Any]) -> tuple[int, int]:
    """From the address of its lowest byte to the one past its highest."""
    start = address_of(array)
    if array.size == 0:
        return start, start
    reaches = [(extent - 1) * stride for extent, stride in zip(array.shape, array.strides)]
    return start + sum(min(r, 0) for r in reaches), start + sum(max(r, 0) for r in reaches) + array.itemsize


@dataclass(frozen=True, eq=False)
class Tensor:
    """An argument's own memory."""

    name: str
    dtype: str  # as NumPy and ml_dtypes spell it
    array: NDArray[Any]  # its elements may be raw bytes
    storage: int  # the address of what it is a view of

    def packed(self) -> Tensor:
        """Itself if it is contiguous, and else a copy that is."""
        if self.array.flags.c_contiguous:
            return self
        copy = np.ascontiguousarray(self.array)
        return Tensor(self.name, self.dtype, copy, address_of(copy))


def torch_module() -> Any:
    """None unless the program has imported it."""
    return sys.modules.get("torch")


def is_torch(value: object) -> bool:
    return torch_module() is not None and isinstance(value, torch_module().Tensor)


def _from_torch(name: str, tensor: Any) -> Tensor:
    if tensor.device.type != "cpu":
        raise TypeError(f"`{name}` is on the device '{tensor.device}'; pass a CPU tensor")
    if tensor.layout != torch_module().strided or tensor.is_conj() or tensor.is_neg() or tensor.is_quantized:
        raise TypeError(f"the memory of `{name}` does not hold its plain values; pass a dense, resolved tensor")
    size = tensor.element_size()
    dtype = str(tensor.dtype).removeprefix("torch.")
    if tensor.numel() == 0:
        array = np.empty(tuple(tensor.shape), f"V{size}")
        return Tensor(name, dtype, array, address_of(array))
    array = np.asarray(_Memory(tensor, tensor.data_ptr(), size, tensor.shape, [s * size for s in tensor.stride()]))
    return Tensor(name, dtype, array, tensor.data_ptr() - tensor.storage_offset() * size)


def _as_array(value: Any) -> NDArray[Any] | None:
    if isinstance(value, np.ndarray):
        return value
    if isinstance(value, np.generic):
        return None
    if hasattr(value, "__dlpack__"):
        return np.from_dlpack(value)
    try:
        return np.asarray(memoryview(value))
    except TypeError:
        return None


def as_tensor(name: str, value: object) -> Tensor | None:
    """None if it is no tensor at all."""
    if is_torch(value):
        return _from_torch(name, value)
    array = _as_array(value)
    if array is None:
        return None
    if array.dtype.hasobject or array.dtype.kind == "U" or not array.dtype.isnative:
        raise TypeError(f"`{name}` has the dtype {array.dtype}, which a kernel cannot read")
    whole = array
    while isinstance(whole.base, np.ndarray):
        whole = whole.base
    return Tensor(name, array.dtype.name, array, min(span_of(whole)[0], span_of(array)[0]))


def kind_of(value: object) -> str:
    """For messages."""
    return "None" if value is None else type(value).__name__
