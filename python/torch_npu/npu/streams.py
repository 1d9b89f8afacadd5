"""Streams and events. PyTorch's own classes do the work, through csrc/device.cpp."""

from __future__ import annotations

import contextlib
from ctypes import c_int64
from typing import Any, Iterator

import torch

from ascsim import NotModelled

from .. import _native
from ._devices import Device, current_device, index_of, set_device

_DEFAULT_STREAM_ID = 0


class Stream(torch.Stream):
    def __new__(cls, device: Device = None, priority: int = 0, **identity: int) -> Stream:
        arguments: dict[str, Any] = identity or {"device": torch.device("npu", index_of(device)), "priority": priority}
        return super().__new__(cls, **arguments)

    @property
    def npu_stream(self) -> int:
        """Its `aclrtStream`."""
        return int(_native.device.ascsim_torch_stream(self.device_index, c_int64(self.stream_id)))

    def record_event(self, event: torch.Event | None = None) -> torch.Event:
        event = Event() if event is None else event
        event.record(self)
        return event


class Event(torch.Event):
    def __new__(cls, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False) -> Event:
        if interprocess:
            raise NotModelled("torch.npu.Event with interprocess")
        arguments: dict[str, Any] = {"device": torch.device("npu"), "enable_timing": enable_timing}
        return super().__new__(cls, **arguments)


def current_stream(device: Device = None) -> Stream:
    current = torch.accelerator.current_stream(index_of(device))
    return Stream(stream_id=current.stream_id, device_index=current.device_index, device_type=current.device_type)


def default_stream(device: Device = None) -> Stream:
    return Stream(stream_id=_DEFAULT_STREAM_ID, device_index=index_of(device), device_type=current_stream().device_type)


def set_stream(stream: torch.Stream | None) -> None:
    if stream is not None:
        torch.accelerator.set_stream(stream)


@contextlib.contextmanager
def stream(stream: torch.Stream | None) -> Iterator[None]:
    previous_device, previous = current_device(), current_stream(None if stream is None else stream.device)
    set_stream(stream)
    try:
        yield
    finally:
        set_stream(previous)
        set_device(previous_device)
