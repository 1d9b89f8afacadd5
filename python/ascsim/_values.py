"""Turns Python's values into the bytes of a kernel's parameters. compile/parameter_types.h describes the types."""

from __future__ import annotations

import difflib
import math
import numbers
import struct
from dataclasses import dataclass, field
from typing import Any, Iterable, Mapping, Sequence, Union

import numpy as np

from ._tensors import Tensor, address_of, as_tensor, is_torch, kind_of

__tracebackhide__ = True  # pytest then shows the caller's line

Type = Mapping[str, Any]

# GM_ADDR and its kin say nothing of what they point to.
_UNTYPED = ("uint8_t", "char", "unsigned char")
_FLOAT_FORMATS = {"float16": "<e", "float32": "<f", "float64": "<d"}


@dataclass(frozen=True)
class Workspace:
    """An argument that stands for so many undefined bytes, which lie behind the system's own part."""

    size: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.size, numbers.Integral) or self.size < 0:
            raise ValueError(f"the size of a workspace is a number of bytes, not {self.size!r}")


@dataclass(frozen=True)
class Struct:
    """Fields, with the name of the struct that they fill. Needed only where a dict could be several structs."""

    name: str
    fields: Mapping[str, object]


Target = Union[Tensor, Workspace]


@dataclass
class Value:
    """The bytes of one parameter, but for the addresses, which only the worker knows."""

    data: bytearray
    pointers: list[tuple[int, Target]] = field(default_factory=list)  # by their offsets in `data`

    def put(self, offset: int, data: bytes) -> None:
        self.data[offset:offset + len(data)] = data


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names) or "none"


def suggestion(name: str, known: Sequence[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"did you mean `{close[0]}`?" if close else f"it has {listed(known)}"


def _plain(value: Any) -> Any:
    """A number of NumPy, or a tensor of no dimensions, as one of Python."""
    is_number = isinstance(value, np.generic) or ((isinstance(value, np.ndarray) or is_torch(value)) and not value.ndim)
    return value.item() if is_number else value


def _integer(path: str, type: Type, value: object, bits: int) -> int:
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"`{path}` is `{type['name']}`, which takes an integer, not {kind_of(value)}")
    low = -(1 << (bits - 1)) if type["dtype"].startswith("int") else 0
    high = 1 if type["dtype"] == "bool" else low + (1 << bits) - 1
    if not low <= int(value) <= high:
        raise OverflowError(f"`{path}` is `{type['name']}`, which holds {low} to {high}, not {value}")
    return int(value) % (1 << bits)


def _bfloat16(value: float) -> bytes:
    if math.isfinite(value):
        last_place = max(math.frexp(value)[1] - 8, -133)
        value = math.copysign(math.ldexp(round(math.ldexp(value, -last_place)), last_place), value)
    return struct.pack("<f", value)[2:]


def _number(path: str, type: Type, value: object) -> bytes:
    dtype = type["dtype"]
    if "float" not in dtype:
        return _integer(path, type, value, 8 * type["size"]).to_bytes(type["size"], "little")
    if not isinstance(value, numbers.Real):
        raise TypeError(f"`{path}` is `{type['name']}`, which takes a number, not {kind_of(value)}")
    try:
        return _bfloat16(float(value)) if dtype == "bfloat16" else struct.pack(_FLOAT_FORMATS[dtype], float(value))
    except OverflowError:
        raise OverflowError(f"`{path}` is `{type['name']}`, which cannot hold {value}") from None


def _fields_of(type: Type) -> list[Type]:
    """With those of the structs and unions in it that have no name, which C++ lets stand as its own."""
    fields: list[Type] = []
    for member in type["fields"]:
        inner = [member] if member["name"] else _fields_of(member["type"]) if "fields" in member["type"] else []
        fields += [{**each, "offset": each["offset"] + (0 if each is member else member["offset"])} for each in inner]
    return fields


def _missing_fields(type: Type, given: Mapping[str, object]) -> list[str]:
    """One member is enough for a union."""
    each = [([] if member["name"] in given else [member["name"]]) if member["name"]
            else _missing_fields(member["type"], given) if "fields" in member["type"] else []
            for member in type["fields"]]
    return min(each, key=len, default=[]) if type["kind"] == "union" else [name for names in each for name in names]


class Packer:
    """For the parameters of one kernel. `structs` are those that tiling data may be."""

    def __init__(self, structs: Sequence[Type]) -> None:
        self._structs = structs

    def pack(self, name: str, type: Type, value: object) -> Value:
        packed = Value(bytearray(type["size"]))
        self._put(packed, 0, name, type, value)
        return packed

    def _put(self, to: Value, offset: int, path: str, type: Type, value: Any) -> None:
        kind = type["kind"]
        if kind == "pointer":
            if value is not None:
                to.pointers.append((offset, self._target(path, type, value)))
        elif kind == "number":
            to.put(offset, _number(path, type, _plain(value)))
        elif isinstance(value, (bytes, bytearray)):
            if len(value) != type["size"]:
                raise ValueError(f"`{path}` is `{type['name']}`, which has {type['size']} bytes, not {len(value)}")
            to.put(offset, bytes(value))
        elif kind == "array":
            self._put_array(to, offset, path, type, value)
        elif kind == "opaque":
            raise TypeError(f"`{path}` is `{type['name']}`, which can be given only as its {type['size']} bytes")
        elif isinstance(value, Struct) and value.name != type["name"]:
            raise TypeError(f"`{path}` is `{type['name']}`, not `{value.name}`")
        elif isinstance(value, (Mapping, Struct)):
            self._put_struct(to, offset, path, type, value.fields if isinstance(value, Struct) else value)
        elif len(type["fields"]) == 1 and type["name"].startswith("array<"):
            self._put(to, offset, path, type["fields"][0]["type"], value)
        else:
            raise TypeError(f"`{path}` is `{type['name']}`, which takes a dict of its fields, not {kind_of(value)}")

    def _put_array(self, to: Value, offset: int, path: str, type: Type, value: Any) -> None:
        items = value.tolist() if isinstance(value, np.ndarray) or is_torch(value) else value
        if not isinstance(items, Sequence) or isinstance(items, str):
            raise TypeError(f"`{path}` is `{type['name']}`, which takes a list, not {kind_of(items)}")
        if len(items) > type["count"]:
            raise ValueError(f"`{path}` is `{type['name']}`, which cannot hold {len(items)} elements")
        for index, item in enumerate(items):
            self._put(to, offset + index * type["of"]["size"], f"{path}[{index}]", type["of"], item)

    def _put_struct(self, to: Value, offset: int, path: str, type: Type, given: Mapping[str, object]) -> None:
        fields = {member["name"]: member for member in _fields_of(type)}
        for name in given:
            if name not in fields:
                raise TypeError(f"`{path}` is `{type['name']}`, which has no field `{name}`; "
                                f"{suggestion(str(name), list(fields))}")
        if missing := _missing_fields(type, given):
            raise TypeError(f"`{path}` is `{type['name']}`, and is given no {listed(missing)}")
        for name, value in given.items():
            member = fields[name]
            if "bits" in member:
                bits = _integer(f"{path}.{name}", member["type"], _plain(value), member["bits"])
                whole = int.from_bytes(to.data, "little") | bits << (8 * offset + member["offset"])
                to.put(0, whole.to_bytes(len(to.data), "little"))
            else:
                self._put(to, offset + member["offset"] // 8, f"{path}.{name}", member["type"], value)

    def _target(self, path: str, type: Type, value: object) -> Target:
        pointee = type.get("to")
        is_untyped = pointee is None or (pointee["kind"] == "number" and pointee["name"] in _UNTYPED)
        if isinstance(value, Workspace):
            return value
        if isinstance(value, (Mapping, Struct)) and (is_untyped or "fields" in type["to"]):
            return self._tiling_data(path, self._struct_for(path, value) if is_untyped else type["to"], value)
        tensor = as_tensor(path, value)
        if tensor is None:
            raise TypeError(f"`{path}` is `{type['name']}`, which takes a tensor, not {kind_of(value)}")
        if not is_untyped and type["to"].get("dtype", tensor.dtype) != tensor.dtype:
            raise TypeError(f"`{path}` is `{type['name']}`, which takes {type['to']['dtype']}, not {tensor.dtype}")
        return tensor

    def _tiling_data(self, path: str, type: Type, value: object) -> Tensor:
        packed = self.pack(path, type, value)
        if packed.pointers:
            raise TypeError(f"`{path}` holds a tensor, which a struct can do only if it is passed by value")
        array = np.frombuffer(packed.data + bytes(-len(packed.data) % 32), np.uint8)
        return Tensor(path, "uint8", array, address_of(array))

    def _struct_for(self, path: str, value: Mapping[str, object] | Struct) -> Type:
        """The one that it names, or else the one whose fields are nearest to its keys."""
        names = list(dict.fromkeys(type["name"] for type in self._structs))
        if isinstance(value, Struct) and value.name not in names:
            raise TypeError(f"`{path}`: the source uses no struct `{value.name}`; {suggestion(value.name, names)}")
        keys = set(value.fields if isinstance(value, Struct) else value)
        scored = []
        for type in self._structs:
            own = {member["name"] for member in _fields_of(type)}
            if value.name == type["name"] if isinstance(value, Struct) else keys & own:
                scored.append(((len(keys - own), len(own - keys)), type))
        if not scored:
            raise TypeError(f"`{path}` points to bytes, and no struct that the source uses has any of the fields "
                            f"{listed(value.keys() if isinstance(value, Mapping) else keys)}; it has {listed(names)}")
        least = min(score for score, _ in scored)
        best = [type for score, type in scored if score == least]
        if any(type["fields"] != best[0]["fields"] for type in best):
            raise TypeError(f"`{path}` could be any of {listed(type['name'] for type in best)}; "
                            "say which with ascsim.Struct(NAME, FIELDS)")
        return best[0]
