"""The names of torch_npu that the stand-in lacks. Under pytest, using one skips the test by that name."""

from __future__ import annotations

from typing import Any, NoReturn

import torch

from ascsim import NotModelled

__tracebackhide__ = True  # pytest then shows the caller's line


class _MissingName(NotModelled, AttributeError):
    """`hasattr` is false for it, so code that can do without the name goes on."""


def missing_name(module: str, name: str) -> AttributeError:
    return _MissingName(f"{module}.{name}")


class VendorOperators(torch._ops._OpNamespace):
    """`torch.ops.npu`. Each of the vendor's operators can be named, and raises when it is called."""

    PREFIXES = ("npu_", "_npu_")

    def __getattr__(self, op_name: str) -> Any:
        def vendor_operator(*_arguments: object, **_named: object) -> NoReturn:
            raise NotModelled(f"torch_npu.{op_name}")

        try:
            return super().__getattr__(op_name)
        except AttributeError:
            if op_name.startswith(self.PREFIXES):
                return vendor_operator
            raise
