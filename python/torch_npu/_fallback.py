"""Runs an ordinary operator on the CPU, as a task of the current stream that reads and writes its tensors' elements."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any, Callable, Iterator

import torch
from torch import Tensor
from torch._ops import OpOverload

from ._copies import Runs, bytes_of, dense_like, may_be_undefined
from ._formats import is_nz, read, write
from ._products import product_for
from ._tasks import Task
from .npu import default_generator

# In place, these read nothing of `self`.
_OVERWRITING = {"fill", "zero", "uniform", "normal", "random", "bernoulli", "exponential", "geometric", "cauchy",
                "log_normal"}
# Nor do these, if `beta` is 0.
_SCALED_SUMS = {"aten::addmm", "aten::addmv", "aten::addr", "aten::addbmm", "aten::baddbmm"}
# These use only some elements of their data, so the rest may be undefined.
_SELECTING = {"index", "index_select", "gather", "take", "masked_select", "where", "index_put", "_index_put_impl",
              "index_copy", "index_fill", "masked_fill", "masked_scatter", "scatter", "put"}
_DATA = {"self", "other"}
# Batch normalisation updates these, although its schema does not say so.
_UPDATED = {"running_mean", "running_var"}


@dataclass(frozen=True)
class _Parameter:
    name: str
    is_read: bool
    is_written: bool
    is_selected_from: bool
    needs_tensor: bool  # PyTorch hands us a number for a tensor that it made from one, but may not take it back


@functools.lru_cache(maxsize=None)
def _parameters_of(operator: OpOverload) -> list[_Parameter]:
    family = operator._schema.name.removeprefix("aten::").removesuffix("_")
    takes_numbers = torch._C._should_allow_numbers_as_tensors(operator._schema.name.removeprefix("aten::"))
    parameters = []
    for argument in operator._schema.arguments:
        is_written = argument.alias_info is not None and argument.alias_info.is_write
        is_overwritten = is_written and (argument.kwarg_only or family in _OVERWRITING)
        parameters.append(_Parameter(argument.name, not is_overwritten, is_written or argument.name in _UPDATED,
                                     family in _SELECTING and argument.name in _DATA,
                                     isinstance(argument.type, torch.TensorType) and not takes_numbers))
    return parameters


@functools.lru_cache(maxsize=None)
def _waits_for_stream(operator: OpOverload) -> bool:
    """Whether the host learns something of its values: a number, or the shape of a result."""
    has_dynamic_shape = torch.Tag.dynamic_output_shape in operator.tags and operator._schema.name != "aten::index"
    return has_dynamic_shape or torch.Tag.data_dependent_output in operator.tags


def tensor_of_number(number: complex, other: Tensor) -> Tensor:
    """It has the dtype in which an operator would combine the two."""
    exact = torch.tensor(number, dtype=torch.double if isinstance(number, float) else None, device="cpu")
    return exact.to(torch.result_type(other, number))


def _is_on_device(value: object) -> bool:
    return isinstance(value, Tensor) and value.device.type == "npu"


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, (list, tuple)):
        for each in value:
            yield from _leaves(each)
    else:
        yield value


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    return type(value)([_mapped(each, change) for each in value]) if type(value) in (list, tuple) else change(value)


class _Call:
    def __init__(self, operator: OpOverload, positional: tuple[Any, ...], named: dict[str, Any]) -> None:
        self._operator = operator
        self._positional = len(positional)
        self._ignores_self = operator._schema.name.removesuffix("_") in _SCALED_SUMS and named.get("beta") == 0
        parameters = _parameters_of(operator)
        self._arguments = dict(zip(parameters, positional))
        for parameter in parameters[len(positional):]:
            if parameter.name == "generator":
                self._arguments[parameter] = named.get("generator") or default_generator
            elif parameter.name in named:
                self._arguments[parameter] = named[parameter.name]
        self._tensors: list[tuple[_Parameter, Tensor]] = [
            (parameter, leaf) for parameter, value in self._arguments.items() for leaf in _leaves(value)
            if _is_on_device(leaf)]
        for parameter, value in self._arguments.items():
            if parameter.needs_tensor and isinstance(value, (int, float, complex)):
                self._arguments[parameter] = tensor_of_number(value, self._tensors[0][1])
        self._task = Task(operator._schema.name, self._tensors[0][1].device if self._tensors else named["device"])

    def run(self) -> Any:
        if self._task.is_captured:
            outputs = self._capture()
        else:
            results, copies = self._compute()
            outputs, new = self._outputs_for(results, copies)
            self._fill(new, results)
        if _waits_for_stream(self._operator):
            self._task.wait()
        return outputs

    def _capture(self) -> Any:
        if _waits_for_stream(self._operator):
            return None  # `wait` refuses it
        shapes = [dense_like(tensor, "meta") for _, tensor in self._tensors]
        results = self._call_on("meta", shapes)
        self._resize_outputs(shapes)
        outputs, new = self._outputs_for(results, shapes)
        # The caller may go on to change their shapes.
        self._tensors = [(parameter, tensor.detach()) for parameter, tensor in self._tensors]
        self._task.run(lambda: self._fill(new, self._compute()[0]))
        return outputs

    def _call_on(self, device: str, copies: list[Tensor]) -> Any:
        remaining = iter(copies)

        def moved(value: object) -> object:
            if isinstance(value, torch.device):
                return torch.device(device)
            return next(remaining) if _is_on_device(value) else value

        values = [(parameter.name, _mapped(value, moved)) for parameter, value in self._arguments.items()]
        kernel = product_for(self._operator) if device == "cpu" else None
        return (kernel or self._operator)(*(value for _, value in values[:self._positional]),
                                          **dict(values[self._positional:]))

    def _compute(self) -> tuple[Any, list[Tensor]]:
        """Gives the results and the arguments on the host, once it has stored what the operator wrote."""
        copies, marks = [], {}
        for index, (parameter, tensor) in enumerate(self._tensors):
            if parameter.is_selected_from and not is_nz(tensor) and may_be_undefined(tensor):
                copies.append(dense_like(tensor, "cpu"))
                marks[index] = bytes_of(dense_like(tensor, "cpu"))
                Runs(copies[-1], tensor).copy(self._task, marks[index])
            elif parameter.is_read and not (parameter.name == "self" and self._ignores_self):
                copies.append(read(self._task, tensor))
            else:
                copies.append(dense_like(tensor, "cpu"))
        others = [self._altered(copy, marks.get(index)) for index, copy in enumerate(copies)] if marks else []
        results = self._call_on("cpu", copies)
        self._resize_outputs(copies)
        undefined = self._undefined_in(results, self._call_on("cpu", others), list(marks)) if marks else None
        for (parameter, tensor), copy in zip(self._tensors, copies):
            if parameter.is_written and undefined is not None:
                Runs(tensor, copy).copy(self._task, undefined)
            elif parameter.is_written:
                write(self._task, tensor, copy)
        return results, copies

    @staticmethod
    def _altered(copy: Tensor, marks: Tensor | None) -> Tensor:
        """With other values in its undefined bytes."""
        other = dense_like(copy, "cpu")
        stored = bytes_of(other).copy_(bytes_of(copy))
        if marks is not None:
            stored ^= marks
        return other

    def _undefined_in(self, result: Tensor, other: Tensor, marked: list[int]) -> Tensor | None:
        """In place, those bytes of the result stay undefined. Otherwise the operator counts as reading them."""
        differences = bytes_of(result) ^ bytes_of(other)
        written = {tensor.data_ptr() for parameter, tensor in self._tensors if parameter.is_written}
        sources = [self._tensors[index][1] for index in marked]
        if all(source.data_ptr() in written for source in sources):
            return differences
        for source in sources if differences.any() else []:
            read(self._task, source)
        return None

    def _resize_outputs(self, copies: list[Tensor]) -> None:
        for (parameter, tensor), copy in zip(self._tensors, copies):
            if parameter.is_written and tensor.shape != copy.shape:
                tensor.resize_(copy.shape)

    def _outputs_for(self, results: Any, copies: list[Tensor]) -> tuple[Any, dict[int, Tensor]]:
        """Gives what the caller gets, and the new tensors in it by their place."""
        arguments = {id(copy): tensor for (parameter, tensor), copy in zip(self._tensors, copies)
                     if parameter.is_written}
        own = {id(leaf) for parameter, value in self._arguments.items() if parameter.is_written
               for leaf in _leaves(value)}
        new = {place: dense_like(leaf, self._task.device) for place, leaf in enumerate(_leaves(results))
               if isinstance(leaf, Tensor) and id(leaf) not in arguments and id(leaf) not in own}
        outputs = (new.get(place, arguments.get(id(leaf), leaf)) for place, leaf in enumerate(_leaves(results)))
        return _mapped(results, lambda _: next(outputs)), new

    def _fill(self, new: dict[int, Tensor], results: Any) -> None:
        for place, leaf in enumerate(_leaves(results)):
            if place in new:
                write(self._task, new[place], leaf)


def run_on_cpu(operator: OpOverload, /, *positional: Any, **named: Any) -> Any:
    return _Call(operator, positional, named).run()
