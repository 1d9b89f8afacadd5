"""Stands in for the helpers that scripts import from the vendor's runner, where that is not installed."""

import functools
import importlib.util
import sys
import types

from ascsim_scripts import arrays


def install() -> None:
    if "ttk" in sys.modules or importlib.util.find_spec("ttk") is not None:
        return
    helpers = {f"numpy_{name}": functools.partial(arrays.scalar_type, name) for name in arrays.EXTRA_DTYPES}
    parent = None
    for name in ("ttk", "ttk.utilities", "ttk.utilities.dtypes"):
        module = sys.modules[name] = types.ModuleType(name)
        vars(module).update(
            helpers, __path__=[], numpy_to_torch_tensor=arrays.to_torch, torch_to_numpy_tensor=arrays.to_numpy
        )
        if parent is not None:
            setattr(parent, name.rpartition(".")[2], module)
        parent = module
