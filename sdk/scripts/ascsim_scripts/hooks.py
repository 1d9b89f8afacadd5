"""Calls the `pre_compare` and `compare` of a script. Each takes the outputs, and then their expected values."""

import inspect
import types
from typing import Any, Dict, List, Tuple

from ascsim_scripts import arrays, calling
from ascsim_scripts.discovery import Script
from ascsim_scripts.errors import ScriptError

Fields = Dict[str, Any]


def _arguments(request: Fields, actuals: List[Any], goldens: List[Any]) -> List[Any]:
    """An item for each output that is present, and a list for a list of tensors; then the same for the goldens."""
    present = [output for output in request["outputs"] if output is not None]
    tensors = iter(actuals + goldens)
    return list(calling.nested(present * 2, lambda _: next(tensors), list))


def prepared(script: Script, request: Fields, actuals: List[Any], goldens: List[Any]) -> Tuple[List[Any], List[Any]]:
    actuals = [got.reshape(want.shape) if got.size == want.size else got for got, want in zip(actuals, goldens)]
    returned = None if script.pre_compare is None else script.pre_compare(*_arguments(request, actuals, goldens))
    if returned is None:  # changed in place
        return actuals, goldens
    tensors = [arrays.to_numpy(tensor) for tensor in calling.flat(returned)]
    if len(tensors) != 2 * len(actuals):
        raise ScriptError(f"`pre_compare` returned {len(tensors)} arrays for {2 * len(actuals)}")
    return tensors[: len(actuals)], tensors[len(actuals):]


def _context(request: Fields) -> Any:
    return types.SimpleNamespace(
        api_name=request["names"][0],
        testcase_name=request["case"],
        input_tensors=calling.read_inputs(request),
        input_scalars=(),
        attributes=request["attributes"],
        csv_fields=request["cells"],
    )


def _merged(items: List[Fields]) -> Fields:
    failed = [item for item in items if not item["pass"]]
    texts = [str(item.get("error_info") or f"its precision is {item['precision']}") for item in failed]
    return {
        "pass": not failed,
        "precision": ", ".join(str(item["precision"]) for item in items),
        "text": " ".join("; ".join(texts).split())[:400],
    }


def verdicts(script: Script, request: Fields, actuals: List[Any], goldens: List[Any]) -> List[Fields]:
    """One for each output. Unless the script gives as many, each is its verdict on them all."""
    wants_context = "compare_context" in inspect.signature(script.compare).parameters
    keywords = {"compare_context": _context(request)} if wants_context else {}
    items = calling.flat(script.compare(*_arguments(request, actuals, goldens), **keywords))
    if not items or not all(isinstance(item, dict) and {"pass", "precision"} <= item.keys() for item in items):
        raise ScriptError("`compare` must return a dict with `pass` and `precision`, or a list of such")
    return [_merged([items[i]] if len(items) == len(actuals) else items) for i in range(len(actuals))]
