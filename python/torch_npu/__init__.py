"""Stands in for torch_npu: `"npu"` is a device whose memory, streams and launches are ascsim's."""

from __future__ import annotations


def _autoload() -> None:
    """PyTorch calls this if the real package is installed too, even while this module is importing PyTorch."""


import torch  # noqa: E402
from torch.utils import backend_registration  # noqa: E402

from . import _operators, npu, utils  # noqa: E402
from ._formats import Format, get_npu_format, npu_format_cast  # noqa: E402
from ._not_modelled import VendorOperators, missing_name  # noqa: E402

__all__ = ["Format", "get_npu_format", "npu", "npu_format_cast", "utils"]
__version__ = torch.__version__.partition("+")[0]

backend_registration.rename_privateuse1_backend("npu")
torch._register_device_module("npu", npu)
backend_registration.generate_methods_for_privateuse1_backend(for_storage=True)
setattr(torch.ops, "npu", VendorOperators("npu"))
_operators.register()


def __getattr__(name: str) -> object:
    if name.startswith(VendorOperators.PREFIXES):
        return getattr(torch.ops.npu, name)
    raise missing_name(__name__, name)
