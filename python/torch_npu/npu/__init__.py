"""`torch.npu`."""

from __future__ import annotations

from ctypes import byref, c_bool, c_int64, c_size_t
from dataclasses import dataclass

import torch

from .. import _native
from .._not_modelled import missing_name
from ._devices import Device, current_device, device, device_count, index_of, set_device, synchronize
from .graphs import NPUGraph, graph, graph_pool_handle, is_current_stream_capturing
from .streams import Event, Stream, current_stream, default_stream, set_stream, stream

__all__ = ["Event", "NPUGraph", "Stream", "config", "current_device", "current_stream", "default_generator",
           "default_stream", "device", "device_count", "graph", "graph_pool_handle", "is_current_stream_capturing",
           "set_device", "set_stream", "stream", "synchronize"]

# Those of acl.h.
_CUBE_CORES, _VECTOR_CORES, _L2_BYTES = 102, 201, 302
_HBM = 1

default_generator = torch.Generator().manual_seed(torch.initial_seed())
_is_initialized = False


class _Config:
    __slots__ = ("_allows_internal_format",)

    def __init__(self) -> None:
        self._allows_internal_format: bool | None = None

    @property
    def allow_internal_format(self) -> bool:
        if self._allows_internal_format is None:
            return get_device_name().startswith("Ascend910B")
        return self._allows_internal_format

    @allow_internal_format.setter
    def allow_internal_format(self, allows: bool) -> None:
        self._allows_internal_format = allows


config = _Config()


def is_available() -> bool:
    return True


def is_bf16_supported() -> bool:
    return True


def is_initialized() -> bool:
    return _is_initialized


def init() -> None:
    global _is_initialized
    _native.device.ascsim_torch_use_device()
    _is_initialized = True


_lazy_init = init  # PyTorch calls it before the first tensor


def set_compile_mode(jit_compile: bool = False) -> None:
    """It chooses how the vendor's operators are built. Those run on the CPU either way."""


@dataclass(frozen=True)
class DeviceProperties:
    name: str
    total_memory: int
    cube_core_num: int
    vector_core_num: int
    L2_cache_size: int


def get_device_name(device: Device = None) -> str:
    init()
    return str(_native.simulator.aclrtGetSocName().decode())


def get_device_properties(device: Device = None) -> DeviceProperties:
    def attribute(which: int) -> int:
        value = c_int64()
        _native.call("aclrtGetDeviceInfo", index_of(device), which, byref(value))
        return value.value

    return DeviceProperties(get_device_name(device), mem_get_info(device)[1], attribute(_CUBE_CORES),
                            attribute(_VECTOR_CORES), attribute(_L2_BYTES))


# The devices share one memory, and nothing is reserved beyond what is allocated.

def mem_get_info(device: Device = None) -> tuple[int, int]:
    init()
    free, total = c_size_t(), c_size_t()
    _native.call("aclrtGetMemInfo", _HBM, byref(free), byref(total))
    return free.value, total.value


def memory_allocated(device: Device = None) -> int:
    return int(_native.device.ascsim_torch_memory_allocated())


def max_memory_allocated(device: Device = None) -> int:
    return int(_native.device.ascsim_torch_peak_memory(c_bool(False)))


def reset_peak_memory_stats(device: Device = None) -> None:
    _native.device.ascsim_torch_peak_memory(c_bool(True))


def empty_cache() -> None:
    _native.device.ascsim_torch_empty_cache()


memory_reserved = memory_allocated
max_memory_reserved = max_memory_allocated
reset_max_memory_allocated = reset_peak_memory_stats


def manual_seed(seed: int) -> None:
    default_generator.manual_seed(seed)


def initial_seed() -> int:
    return default_generator.initial_seed()


def get_rng_state(device: Device = None) -> torch.Tensor:
    return default_generator.get_state()


def set_rng_state(new_state: torch.Tensor, device: Device = None) -> None:
    default_generator.set_state(new_state)


def _is_in_bad_fork() -> bool:
    return False


manual_seed_all = manual_seed


def __getattr__(name: str) -> object:
    raise missing_name("torch.npu", name)
