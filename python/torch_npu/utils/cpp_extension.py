"""An extension for setuptools."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, Sequence

from torch.utils.cpp_extension import CppExtension

PYTORCH_NPU_INSTALL_PATH = str(Path(__file__).absolute().parents[1])


def NpuExtension(name: str, sources: Sequence[str], *arguments: Any, **named: Any) -> Any:
    """As PyTorch's CppExtension, with the headers and the library of torch_npu."""
    for key, own in [("include_dirs", os.path.join(PYTORCH_NPU_INSTALL_PATH, "include")),
                     ("library_dirs", os.path.join(PYTORCH_NPU_INSTALL_PATH, "lib")), ("libraries", "torch_npu")]:
        named[key] = [*named.get(key, []), own]
    return CppExtension(name, sources, *arguments, **named)
