"""Calls a script's function with the arguments that the vendor's runner would pass."""

import functools
import importlib
import inspect
import random
import sys
from typing import Any, Callable, Dict, List

import numpy as np

from ascsim_scripts import arrays
from ascsim_scripts.discovery import Script

_default_rng = np.random.default_rng


def nested(arguments: Any, describe: Callable[[Dict[str, Any]], Any], container: Any = tuple) -> Any:
    """An item for each argument: None if it is absent, and a container again for a list."""
    if arguments is None:
        return None
    if isinstance(arguments, dict):
        return describe(arguments)
    return container(nested(item, describe, container) for item in arguments)


def flat(value: Any) -> List[Any]:
    return [leaf for item in value for leaf in flat(item)] if isinstance(value, (list, tuple)) else [value]


def read_tensor(stored: Dict[str, Any]) -> Any:
    return arrays.read(stored["file"], stored["dtype"], stored["shape"])


def read_inputs(request: Dict[str, Any]) -> Any:
    return nested(request["inputs"], read_tensor, list)


def _keywords(request: Dict[str, Any]) -> Dict[str, Any]:
    keywords = {
        name: value
        for name, value in request["attributes"].items()
        if name not in request["input_names"] and not name.startswith(("!", "#", "@"))
    }
    for side in ("input", "output"):
        for field in ("dtype", "ori_shape", "format", "ori_format"):
            keywords[f"{side}_{field}s"] = nested(request[side + "s"], lambda tensor: tensor[field])
    if request["task"] == "inputs":
        keywords["input_ranges"] = nested(request["inputs"], lambda tensor: tensor["range"])
    else:
        keywords["golden_mode"] = "Enable"
    keywords["testcase_name"] = request["case"]
    keywords.update({key: request[key] for key in ("short_soc_version", "full_soc_version")})
    return keywords


def _accepted(function: Any, offered: Dict[str, Any], defaults: Dict[str, Any], positional: int) -> Dict[str, Any]:
    """Those of `offered` that it takes, and the definition's defaults for attributes that it cannot do without."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # written in C
        return {}
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)
    names = {parameter.name for parameter in parameters}
    accepted = {name: value for name, value in offered.items() if takes_any or name in names}
    for index, parameter in enumerate(parameters):
        is_open = index >= positional or parameter.kind is parameter.KEYWORD_ONLY
        if is_open and parameter.default is parameter.empty and parameter.name in defaults:
            accepted.setdefault(parameter.name, defaults[parameter.name])
    return accepted


def _seed_generators(seed: int, source: bytes) -> None:
    seed %= 1 << 32
    random.seed(seed)
    np.random.seed(seed)
    seeds = random.Random(seed)
    setattr(np.random, "default_rng", lambda seed=None: _default_rng(seeds.getrandbits(64) if seed is None else seed))
    # A script may import PyTorch only once it is called, which would be too late to seed it.
    if "torch" in sys.modules or b"torch.rand" in source:
        importlib.import_module("torch").manual_seed(seed)


def call(script: Script, request: Dict[str, Any], inputs: List[Any]) -> Any:
    _seed_generators(request["seed"], script.source)
    function, keywords, defaults = script.function, _keywords(request), request["defaults"]
    if isinstance(function, str):
        package, *path = function.split(".")
        function = functools.reduce(getattr, path, importlib.import_module({"tf": "tensorflow"}.get(package, package)))
        if package == "torch":
            inputs = [arrays.to_torch(array) for array in inputs]
    if inspect.isclass(function):
        by_name = {**request["attributes"], **dict(zip(request["input_names"], inputs))}
        instance = function(**_accepted(function, by_name, defaults, 0))
        return instance(**_accepted(instance, by_name, defaults, 0))
    return function(*inputs, **_accepted(function, keywords, defaults, len(inputs)))
