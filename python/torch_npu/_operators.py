"""The device's operators: views, copies and storage here, and all the others on the CPU."""

from __future__ import annotations

import functools
from ctypes import c_void_p
from typing import Any, Callable, Sequence

import torch
from torch import Tensor
from torch._ops import OpOverload

from . import _native
from ._copies import Runs, dense_like, may_be_undefined
from ._fallback import run_on_cpu, tensor_of_number
from ._formats import is_nz, npu_format_cast, read, write
from ._tasks import Task
from .npu import current_stream

_KEY = "PrivateUse1"
# Beside the views, the CPU's kernels of these touch no element either.
_METADATA = {"aten::set_", "aten::is_set_to"}
# PyTorch's kernels of these for other devices expect more of the device, or round otherwise than the CPU's.
_WHOLE_ON_CPU = ("convolution", "convolution_backward", "native_layer_norm", "native_group_norm")

_libraries: list[torch.library.Library] = []  # each unregisters what it has when it is collected


@functools.lru_cache(maxsize=None)
def _touches_no_element(operator: OpOverload) -> bool:
    return operator._schema.name in _METADATA or any(
        each.alias_info is not None and not each.alias_info.is_write for each in operator._schema.returns)


def _any_operator(operator: OpOverload, /, *positional: Any, **named: Any) -> Any:
    if _touches_no_element(operator):
        return operator._op_dk(torch._C.DispatchKey.CPU, *positional, **named)
    return run_on_cpu(operator, *positional, **named)


def _copy_elements(task: Task, target: Tensor, source: Tensor, is_pinned: bool) -> None:
    reads_device, writes_device = source.device.type == "npu", target.device.type == "npu"
    is_alike = (target.dtype, target.is_conj(), target.is_neg()) == (source.dtype, source.is_conj(), source.is_neg())
    if is_alike and not (reads_device and is_nz(source)) and not (writes_device and is_nz(target)):
        runs = Runs(target, source.expand(target.shape))
        # Only this way does the stream itself use pinned memory, and do undefined bytes stay so.
        if not runs.are_scattered or is_pinned or (reads_device and writes_device and may_be_undefined(source)):
            runs.copy(task)
            return
    values = read(task, source) if reads_device else source
    if writes_device:
        write(task, target, dense_like(target, "cpu").copy_(values))
    else:
        target.copy_(values)


def _copy(target: Tensor, source: Tensor | complex, non_blocking: bool = False) -> Tensor:
    if not isinstance(source, Tensor):
        source = tensor_of_number(source, target)
    if target.is_meta:
        return target
    if source.is_meta:
        raise NotImplementedError("a tensor on the device 'meta' has no data to copy")
    if any(stride == 0 and extent > 1 for extent, stride in zip(target.shape, target.stride())):
        raise RuntimeError("several elements of the tensor that is written share one place in memory")
    on_host = [tensor for tensor in (target, source) if tensor.is_cpu]
    is_pinned = non_blocking and any(tensor.is_pinned() for tensor in on_host)
    task = Task("the copy", source.device if target.is_cpu else target.device)
    tensors = (target.detach(), source.detach()) if task.is_captured else (target, source)
    streams = [] if on_host or source.device == target.device else [current_stream(each.device) for each in tensors]
    if streams:  # a copy between devices is in the order of both
        streams[0].wait_stream(streams[1])
    task.run(lambda: _copy_elements(task, *tensors, is_pinned))
    if streams:
        streams[1].wait_stream(streams[0])
    if on_host and not is_pinned:
        task.wait()
    return target


def _resize(tensor: Tensor, shape: Sequence[int], *, memory_format: torch.memory_format | None = None) -> Tensor:
    elements = torch.Size(shape).numel()
    size = (int(tensor.storage_offset()) + elements) * tensor.element_size()
    if elements > 0 and size > tensor.untyped_storage().nbytes():
        tensor.untyped_storage().resize_(size)
    torch.ops.aten.resize_.default._op_dk(torch._C.DispatchKey.CPU, tensor, shape, memory_format=memory_format)
    return tensor


def _set_empty(tensor: Tensor) -> Tensor:
    return tensor.set_(tensor.new_empty(0).untyped_storage())


def _record_stream(tensor: Tensor, _stream: torch.Stream) -> None:
    _native.device.ascsim_torch_record_stream(c_void_p(tensor.untyped_storage().data_ptr()))


def register() -> None:
    every, aten = torch.library.Library("_", "IMPL"), torch.library.Library("aten", "IMPL")
    vendor = torch.library.Library("npu", "FRAGMENT")
    _libraries.extend([every, aten, vendor])
    every.fallback(_any_operator, _KEY)
    own: dict[str, Callable[..., object]] = {"copy_": _copy, "resize_": _resize, "set_": _set_empty,
                                             "record_stream": _record_stream}
    for name in _WHOLE_ON_CPU:
        own[name] = functools.partial(run_on_cpu, getattr(torch.ops.aten, name).default)
    for name, kernel in own.items():
        aten.impl(name, kernel, _KEY)
    vendor.define("npu_format_cast(Tensor self, int acl_format) -> Tensor")
    vendor.impl("npu_format_cast", npu_format_cast, "CompositeImplicitAutograd")
