"""What `import torch` loads after `ascsim env`, as it would load the real torch_npu."""

from __future__ import annotations

import importlib
import warnings

from ._errors import InputError
from ._installation import has_toolkit


def load() -> None:
    if not has_toolkit():
        return
    try:
        importlib.import_module("torch_npu")
    except (InputError, ImportError, OSError) as error:  # PyTorch is still of use
        warnings.warn(f"PyTorch has no device \"npu\": {error}", stacklevel=2)
