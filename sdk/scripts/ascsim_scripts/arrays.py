"""Between ascsim's raw files and the arrays that scripts take and return."""

import contextlib
import importlib
import math
from pathlib import Path
from typing import Any, Sequence, Tuple

import numpy as np

from ascsim_scripts.errors import ScriptError

# The modules that may supply a dtype which NumPy lacks, best first.
_SUPPLIERS = {
    "bfloat16": [("ml_dtypes", "bfloat16")],
    "int4": [("ml_dtypes", "int4")],
    "float8_e4m3fn": [("ml_dtypes", "float8_e4m3fn")],
    "float8_e5m2": [("ml_dtypes", "float8_e5m2")],
    "float8_e8m0": [("en_dtypes", "float8_e8m0"), ("ml_dtypes", "float8_e8m0fnu")],
    "float4_e2m1": [("en_dtypes", "float4_e2m1"), ("ml_dtypes", "float4_e2m1fn")],
    "float4_e1m2": [("en_dtypes", "float4_e1m2")],
    "hifloat8": [("en_dtypes", "hifloat8")],
}
EXTRA_DTYPES = tuple(_SUPPLIERS)
NIBBLES = ("int4", "float4_e2m1", "float4_e1m2")
# Scripts get `uint1` packed into bytes, and `complex32` as pairs along one more axis.
_STAND_INS = {"uint1": "uint8", "complex32": "float16"}

# Scripts write np.dtype("bfloat16") whatever their inputs are, and NumPy knows the name only after this import.
with contextlib.suppress(ImportError):
    importlib.import_module("ml_dtypes")


def scalar_type(name: str) -> Any:
    if name not in _SUPPLIERS:
        return np.dtype(_STAND_INS.get(name, name)).type
    for module, attribute in _SUPPLIERS[name]:
        try:
            return getattr(importlib.import_module(module), attribute)
        except (ImportError, AttributeError):
            continue
    raise ModuleNotFoundError(name=_SUPPLIERS[name][0][0])


def name_of(array: Any) -> str:
    """The dtype's name in tables."""
    stored = str(array.dtype.name)
    for name, suppliers in _SUPPLIERS.items():
        if any(stored == attribute for _, attribute in suppliers):
            return name
    if array.dtype.kind not in "biufc" or stored in ("float128", "complex256"):
        raise ScriptError(f"it returned an array of {stored}")
    return stored


def script_shape(dtype: str, shape: Sequence[int]) -> Tuple[int, ...]:
    if dtype == "uint1":
        return ((math.prod(shape) + 7) // 8,)
    return (tuple(shape) or (1,)) + ((2,) if dtype == "complex32" else ())


def read(file: str, dtype: str, shape: Sequence[int]) -> Any:
    raw = np.fromfile(file, np.uint8)
    if dtype in NIBBLES:
        raw = np.stack([raw & 15, raw >> 4], axis=-1).reshape(-1)[: math.prod(shape)]
    return raw.view(scalar_type(dtype)).reshape(script_shape(dtype, shape))


def write(file: Path, array: Any) -> None:
    raw: Any = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    if name_of(array) in NIBBLES:
        raw = np.append(raw, np.zeros(raw.size % 2, np.uint8)) & 15
        raw = raw[0::2] | raw[1::2] << 4
    raw.tofile(file)


def to_torch(array: Any) -> Any:
    torch = importlib.import_module("torch")
    if array is None:
        return None
    array = np.ascontiguousarray(array)
    if name_of(array) not in _SUPPLIERS:
        return torch.from_numpy(array)
    return torch.from_numpy(array.view(f"int{8 * array.itemsize}")).view(getattr(torch, name_of(array)))


def to_numpy(value: Any) -> Any:
    """Of an array, a number, or a tensor of PyTorch or TensorFlow."""
    if not hasattr(value, "detach"):
        return np.asarray(value)
    tensor = value.detach().cpu().contiguous()
    name = str(tensor.dtype).rpartition(".")[2]
    if name not in _SUPPLIERS:
        return tensor.numpy()
    bits = getattr(importlib.import_module("torch"), f"int{8 * tensor.element_size()}")
    return tensor.view(bits).numpy().view(scalar_type(name))
