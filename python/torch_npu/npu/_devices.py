"""Which device is the current one."""

from __future__ import annotations

import contextlib
from ctypes import byref, c_uint32
from typing import Iterator, Union

import torch

from .. import _native

Device = Union[torch.device, str, int, None]


def device_count() -> int:
    count = c_uint32()
    _native.call("aclrtGetDeviceCount", byref(count))
    return count.value


def current_device() -> int:
    return torch.accelerator.current_device_index()


def index_of(device: Device) -> int:
    if isinstance(device, (str, torch.device)):
        named = torch.device(device)
        if named.type != "npu":
            raise ValueError(f"expected an NPU, not the device {named}")
        device = named.index
    if device is not None and device >= device_count():
        raise ValueError(f"there is no device npu:{device}, only 0 to {device_count() - 1}")
    return current_device() if device is None or device < 0 else device


def set_device(device: Device) -> None:
    torch.accelerator.set_device_index(index_of(device))


@contextlib.contextmanager
def device(device: Device) -> Iterator[None]:
    previous = current_device()
    set_device(device)
    try:
        yield
    finally:
        set_device(previous)


def synchronize(device: Device = None) -> None:
    torch.accelerator.synchronize(index_of(device))
