"""Matrix products that round as the cube unit does. On a device, a kernel and PyTorch share that unit."""

from __future__ import annotations

import functools
from ctypes import c_size_t, c_void_p
from typing import Callable

import torch
from torch import Tensor
from torch._ops import OpOverload

from . import _native


def _multiply(operator: OpOverload, a: Tensor, b: Tensor, *, out: Tensor) -> Tensor:
    rank = 3 if operator is torch.ops.aten.bmm.out else 2
    fits = a.dim() == b.dim() == rank and a.shape[:-2] == b.shape[:-2] and a.shape[-1] == b.shape[-2]
    if not fits or not a.dtype == b.dtype == out.dtype or a.dtype not in (torch.half, torch.bfloat16, torch.float):
        operator(a, b, out=out)
        return out
    out.resize_((*a.shape[:-1], b.shape[-1]))
    sizes = [c_size_t(size) for size in (*a.shape[-2:], b.shape[-1])]
    for left, right, result in zip(a, b, out) if rank == 3 else [(a, b, out)]:
        floats = [torch.empty(result.shape, dtype=torch.float, device="cpu"),
                  *(each.float().resolve_neg().contiguous() for each in (left, right))]
        _native.call("ascsim_multiply", *(c_void_p(each.data_ptr()) for each in floats), *sizes)
        result.copy_(floats[0])
    return out


def product_for(operator: OpOverload) -> Callable[..., Tensor] | None:
    """The other forms of these operators come down to the two here."""
    is_product = operator in (torch.ops.aten.mm.out, torch.ops.aten.bmm.out)
    return functools.partial(_multiply, operator) if is_product else None
