"""Operators' folders as Python functions."""

from __future__ import annotations

import math
import os
import re
import warnings
from dataclasses import dataclass
from typing import Any, Iterable, Iterator, Mapping, Sequence, Union

import numpy as np

from ._errors import InputError, NotModelled
from ._launching import Checks, Defines, Loaded, Paths, Transfer, bind, compile_options, judged
from ._run import PathLike, Run
from ._tensors import Tensor, as_tensor, is_torch, kind_of, torch_module
from ._undefined import empty
from ._values import listed
from ._worker import Process, Worker, worker_for

__tracebackhide__ = True  # pytest then shows the caller's line

Port = Mapping[str, Any]
# Where PyTorch and ml_dtypes have another name than the simulator's.
_PYTHON_DTYPES = {"float8_e8m0": "float8_e8m0fnu"}
_ATTRIBUTE_KINDS: Mapping[str, tuple[type, ...]] = {"Int": (int,), "Float": (int, float), "Bool": (bool,),
                                                    "String": (str,)}


def operator(folder: PathLike, *, chip: str | None = None, auto_sync: bool | None = None, defines: Defines = (),
             includes: Paths = (), opbase: PathLike | None = None, cores: int | None = None, strict: bool = False,
             werror: bool = False, timeout: float = 0, deterministic: bool = False) -> Operator:
    """Builds the host code of an operator's folder. The options are those of `ascsim run`."""
    path = os.path.abspath(folder)
    return Operator(worker_for(chip, cores, path), path, compile_options(defines, includes, auto_sync, opbase),
                    Checks(strict, werror, timeout), deterministic)


@dataclass(frozen=True)
class Formatted:
    """An operator's tensor that is not ND. For a rearranged one, such as FRACTAL_NZ, say what it was before."""

    tensor: object
    format: str
    original_shape: Sequence[int] | None = None
    original_format: str | None = None


@dataclass(frozen=True)
class _Operand:
    value: Any  # as the caller knows it
    given: Tensor
    passed: Tensor  # contiguous
    record: Mapping[str, object]  # as the library takes it


_Argument = Union[_Operand, list[_Operand], None]


def _each(arguments: Iterable[Any]) -> Iterator[Any]:
    for argument in arguments:
        yield from argument if isinstance(argument, list) else [] if argument is None else [argument]


def _mapped(arguments: Iterable[Any], change: Any) -> list[Any]:
    return [[change(item) for item in argument] if isinstance(argument, list)
            else None if argument is None else change(argument) for argument in arguments]


def _operand(name: str, value: object) -> _Operand:
    stated: dict[str, object] = {}
    if isinstance(value, Formatted):
        stated = {"format": value.format, "original_format": value.original_format,
                  "original_shape": None if value.original_shape is None else [int(n) for n in value.original_shape]}
        value = value.tensor
    tensor = as_tensor(name, value)
    if tensor is None:
        raise TypeError(f"`{name}` takes a tensor, not {kind_of(value)}")
    dtype = next((own for own, pythons in _PYTHON_DTYPES.items() if pythons == tensor.dtype), tensor.dtype)
    record: dict[str, object] = {"dtype": dtype, "shape": list(tensor.array.shape), **stated}
    return _Operand(value, tensor, tensor.packed(), {key: item for key, item in record.items() if item is not None})


def _argument(port: Port, value: object) -> _Argument:
    name = port["name"]
    if value is None and port["presence"] == "optional":
        return None
    if port["presence"] != "list":
        return _operand(name, value)
    if not isinstance(value, (list, tuple)):
        raise TypeError(f"`{name}` takes a list of tensors, not {kind_of(value)}")
    return [_operand(f"{name}.{index}", item) for index, item in enumerate(value)]


def _check_dtypes(ports: Sequence[Port], arguments: Sequence[_Argument]) -> None:
    """Together, they must be one of the definition's combinations."""
    fitting: Sequence[int] = range(min((len(port["dtypes"]) for port in ports if port["dtypes"]), default=0))
    for port, argument in zip(ports, arguments):
        for operand in _each([argument] if port["dtypes"] else []):
            taken = [port["dtypes"][combination] for combination in fitting]
            if operand.record["dtype"] not in taken:
                given = " with the dtypes before it" if operand.record["dtype"] in port["dtypes"] else ""
                raise TypeError(f"`{operand.given.name}` takes {' or '.join(dict.fromkeys(taken))}{given}, "
                                f"not {operand.given.dtype}")
            fitting = [each for each, dtype in zip(fitting, taken) if dtype == operand.record["dtype"]]


def _attribute(name: str, type: str, value: Any) -> object:
    if isinstance(value, (np.ndarray, np.generic)) or is_torch(value):
        value = value.tolist()
    if type.startswith("List"):
        if not isinstance(value, (list, tuple)):
            raise TypeError(f"`{name}` takes a list, not {kind_of(value)}")
        return [_attribute(f"{name}[{index}]", type.removeprefix("List"), item) for index, item in enumerate(value)]
    kinds = _ATTRIBUTE_KINDS.get(type, (object,))
    if not isinstance(value, kinds):
        raise TypeError(f"`{name}` takes {kinds[-1].__name__}, not {kind_of(value)}")
    if type != "Float":
        return int(value) if type == "Int" else value
    return float(value) if math.isfinite(value) else str(value)


def _new_output(port: Port, record: Mapping[str, Any], wants_torch: bool) -> _Operand:
    name = _PYTHON_DTYPES.get(record["dtype"], record["dtype"])
    try:
        dtype = getattr(torch_module(), name) if wants_torch else np.dtype(name)
    except (AttributeError, TypeError):
        lack = "PyTorch lacks" if wants_torch else "NumPy lacks, unless ml_dtypes has it and is imported"
        raise NotModelled(f"the output `{port['name']}` is {name}, which {lack}") from None
    return _operand(port["name"], empty(record["shape"], dtype))


def _as_written(output: _Operand, record: Mapping[str, Any]) -> Any:
    """A kernel may give its output a smaller shape than the one that was allocated."""
    shape = tuple(record["shape"])
    is_smaller = shape != output.given.array.shape and "in_place_of" not in record
    return output.value.reshape(-1)[:math.prod(shape)].reshape(shape) if is_smaller else output.value


class Operator:
    """Takes its inputs and then its attributes, by position or by name, and `outputs=` to write into given tensors."""

    def __init__(self, worker: Worker, folder: str, options: Mapping[str, object], checks: Checks,
                 deterministic: bool) -> None:
        self._worker = worker
        self._checks = checks
        self._deterministic = deterministic
        self._folder = folder
        self._warned: dict[Any, int] = {}
        self._host = Loaded(worker, "open_operator", folder=folder, options=options)

    def __call__(self, /, *arguments: object, **named: object) -> Any:
        """Gives its output, or a tuple if it has several."""
        outputs = self.run(*arguments, **named).outputs
        return outputs[0] if len(outputs) == 1 else outputs

    def run(self, /, *arguments: object, **named: object) -> Run:
        """The same call, for its cycles and findings too."""
        with self._worker.lock:
            process = self._host.process()
            inputs, attributes, given = self._bind(arguments, named)
            definition = self._host.description
            _check_dtypes(definition["inputs"] + definition["outputs"], inputs + (given or []))
            read_by_host = list(_each(argument for port, argument in zip(definition["inputs"], inputs)
                                      if port["is_read_by_host"]))
            values = Transfer((operand.passed.name, operand.passed) for operand in read_by_host)
            addresses = {id(operand): {"address": values.pointer_to(operand.passed)} for operand in read_by_host}
            call = {"inputs": _mapped(inputs, lambda operand: {**operand.record, **addresses.get(id(operand), {})}),
                    "attributes": attributes, "deterministic": self._deterministic}
            if given is not None:
                call["outputs"] = _mapped(given, lambda operand: operand.record)
            values.release_tensors()
            planned = self._plan(process, values, call)["outputs"]
            outputs = given if given is not None else self._outputs_for(planned, inputs)
            operands = [*_each(inputs), *_each(outputs)]
            transfer = Transfer((operand.passed.name, operand.passed) for operand in operands)
            request = {"tensors": [transfer.pointer_to(operand.passed) for operand in operands]}
            reply = transfer.launch(process, "run_plan", request)

        def trace(format: str, file: str) -> None:
            with self._worker.lock:
                process = self._host.process()
                self._plan(process, values, call)
                transfer.trace(process, "run_plan", request, format, file)

        for operand in operands:
            if operand.passed is not operand.given and operand.given.array.tobytes() != operand.passed.array.tobytes():
                operand.given.array[...] = operand.passed.array
        for warning in reply["plan"]["warnings"]:
            warnings.warn_explicit(warning, UserWarning, self._folder, 0, registry=self._warned)
        written = iter(_each(reply["plan"]["outputs"]))
        return judged(reply, trace, _mapped(outputs, lambda output: _as_written(output, next(written))))

    def _plan(self, process: Process, values: Transfer, call: Mapping[str, object]) -> Any:
        self._checks.apply_to(process)
        values.send(process)
        try:
            return process.call("plan", allocations=values.allocations, operator=self._host.handle, call=call)
        except InputError as error:
            raise InputError(re.sub(r"as with --output .*", "with outputs=[...]", str(error))) from None

    def _bind(self, arguments: Sequence[object],
              named: dict[str, object]) -> tuple[list[_Argument], dict[str, object], list[_Argument] | None]:
        definition = self._host.description
        names = [each["name"] for each in definition["inputs"] + definition["attributes"]]
        given = None if "outputs" in names else named.pop("outputs", None)
        bound = bind(definition["type"], names, arguments, named)
        required = [port["name"] for port in definition["inputs"] if port["presence"] != "optional"]
        required += [each["name"] for each in definition["attributes"] if each["required"]]
        if missing := [name for name in required if bound.get(name) is None]:
            raise TypeError(f"{definition['type']}({', '.join(names)}) is given no {listed(missing)}")
        inputs = [_argument(port, bound.get(port["name"])) for port in definition["inputs"]]
        attributes = {each["name"]: _attribute(each["name"], each["type"], bound[each["name"]])
                      for each in definition["attributes"] if bound.get(each["name"]) is not None}
        if given is None:
            return inputs, attributes, None
        ports = definition["outputs"]
        if not isinstance(given, (list, tuple)) or len(given) != len(ports):
            raise TypeError(f"`outputs` is a list with one entry for each of {listed(port['name'] for port in ports)}")
        return inputs, attributes, [_argument(port, value) for port, value in zip(ports, given)]

    def _outputs_for(self, planned: Sequence[Any], inputs: Sequence[_Argument]) -> list[_Argument]:
        wants_torch = any(is_torch(operand.value) for operand in _each(inputs))

        def output(port: Port, record: Mapping[str, Any]) -> _Operand:
            if "in_place_of" not in record:
                return _new_output(port, record, wants_torch)
            input, index = record["in_place_of"]
            operand: _Operand = list(_each([inputs[input]]))[index]
            return operand

        return [_mapped([records], lambda record: output(port, record))[0]
                for port, records in zip(self._host.description["outputs"], planned)]

    def __repr__(self) -> str:
        definition = self._host.description
        takes, gives = definition["inputs"] + definition["attributes"], definition["outputs"]
        return (f"<ascsim.Operator {definition['type']}({', '.join(each['name'] for each in takes)}) -> "
                f"{', '.join(each['name'] for each in gives)}>")
