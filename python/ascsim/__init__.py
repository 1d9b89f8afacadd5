"""Runs Ascend C kernels and operators on a simulator that checks them for hazards.

    add = ascsim.load("add.cpp", chip="910b").add
    z = ascsim.empty_like(x)
    run = add[8](x, y, z, len(x))
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from ._errors import Error, HazardError, HazardWarning, InputError, NotModelled
from ._run import Finding, Run
from ._stand_in import stand_in

# These need NumPy, and are imported on first use: pytest imports the package for its plugin in every project.
_LATER = {"Kernel": "_kernels", "Launcher": "_kernels", "Module": "_kernels", "load": "_kernels",
          "Formatted": "_operators", "Operator": "_operators", "operator": "_operators",
          "Struct": "_values", "Workspace": "_values", "empty": "_undefined", "empty_like": "_undefined"}

if TYPE_CHECKING:
    from ._kernels import Kernel, Launcher, Module, load
    from ._operators import Formatted, Operator, operator
    from ._undefined import empty, empty_like
    from ._values import Struct, Workspace
else:
    def __getattr__(name: str) -> object:
        if name not in _LATER:
            raise AttributeError(f"module 'ascsim' has no attribute '{name}'")
        return globals().setdefault(name, getattr(importlib.import_module("." + _LATER[name], __name__), name))

    def __dir__() -> list[str]:
        return __all__

__all__ = ["Error", "Finding", "Formatted", "HazardError", "HazardWarning", "InputError", "Kernel", "Launcher",
           "Module", "NotModelled", "Operator", "Run", "Struct", "Workspace", "empty", "empty_like", "load", "operator",
           "stand_in"]
