"""What ascsim asks for. A reply's `tensors` has an item for each tensor that is present, or none without a script."""

import math
from pathlib import Path
from typing import Any, Dict, List, Optional

from ascsim_scripts import arrays, calling, discovery, hooks
from ascsim_scripts.errors import ScriptError

Fields = Dict[str, Any]


def _results(script: discovery.Script, request: Fields, stated: Any) -> List[Any]:
    """An array or None for each of the `stated` tensors that is present, as far as the script returned any."""
    inputs = calling.read_inputs(request)
    returned = calling.call(script, request, inputs)
    if returned is None and request["task"] == "inputs":
        returned = inputs  # changed in place
    results, places = calling.flat(returned), calling.flat(stated)
    present = [place for place in places if place is not None]
    # Scripts differ on whether an absent tensor takes a place.
    if len(results) > len(present) or any(result is None for result in results):
        results = [result for result, place in zip(results, places) if place is not None] + results[len(places):]
    return [None if result is None else arrays.to_numpy(result) for result in results]


def _saved(array: Any, file: Path) -> Fields:
    arrays.write(file, array)
    return {"file": str(file), "dtype": arrays.name_of(array), "shape": array.shape}


def _shaped_input(array: Any, stated: Fields, file: Path) -> Optional[Fields]:
    if array is None or stated["is_given"]:
        return None
    saved = _saved(array.astype(arrays.scalar_type(stated["dtype"]), copy=False), file)
    if array.size == math.prod(arrays.script_shape(stated["dtype"], stated["shape"])):
        saved["shape"] = stated["shape"]
    elif stated["dtype"] in ("uint1", "complex32"):
        raise ScriptError(f"it returned shape {array.shape} for {stated['dtype']} of shape {stated['shape']}")
    return saved


def shape_inputs(request: Fields) -> Fields:
    script = discovery.input_script(request["assets"], request["names"])
    if script is None:
        return {"tensors": []}
    stated = [tensor for tensor in calling.flat(request["inputs"]) if tensor is not None]
    results = _results(script, request, request["inputs"])
    if len(results) != len(stated):
        raise ScriptError(f"it returned {len(results)} arrays for {len(stated)} inputs")
    folder = Path(request["folder"])
    return {"tensors": [_shaped_input(results[i], stated[i], folder / f"shaped{i}.bin") for i in range(len(stated))]}


def _golden_output(array: Any, stated: Fields, file: Path) -> Optional[Fields]:
    if array is None:
        return None
    saved = _saved(array, file)
    # For a dtype that NumPy lacks, a script may return the bits.
    if saved["dtype"] in ("uint8", "int8") and stated["dtype"] in arrays.EXTRA_DTYPES:
        elements = math.prod(stated["shape"])
        if stated["dtype"] in arrays.NIBBLES:
            if array.size != elements and array.size == (elements + 1) // 2:
                saved.update(dtype=stated["dtype"], shape=stated["shape"])
        elif stated["dtype"] != "bfloat16":
            saved["dtype"] = stated["dtype"]
    return saved


def compute_values(request: Fields) -> Fields:
    script = discovery.golden_script(request["assets"], request["names"])
    if script is None:
        return {"tensors": []}
    stated = [tensor for tensor in calling.flat(request["outputs"]) if tensor is not None]
    results = _results(script, request, request["outputs"]) + [None] * len(stated)
    folder = Path(request["folder"])
    tensors = [_golden_output(results[i], stated[i], folder / f"golden{i}.bin") for i in range(len(stated))]
    return {"tensors": tensors, "tolerance": script.tolerance}


def compare_outputs(request: Fields) -> Fields:
    script = discovery.golden_script(request["assets"], request["names"])
    assert script is not None
    actuals = [calling.read_tensor(stored) for stored in request["actuals"]]
    goldens = [calling.read_tensor(stored) for stored in request["goldens"]]
    actuals, goldens = hooks.prepared(script, request, actuals, goldens)
    folder = Path(request["folder"])
    reply = {
        side: [_saved(array, folder / f"prepared_{side}{i}.bin") for i, array in enumerate(tensors)]
        for side, tensors in (("actuals", actuals), ("goldens", goldens))
    }
    if script.compare is not None and request["decides"]:
        reply["verdicts"] = hooks.verdicts(script, request, actuals, goldens)
    return reply


def compute_golden(request: Fields) -> Fields:
    """Also tries the script's comparison on the golden itself, so that a kernel is not blamed if that cannot run."""
    reply = compute_values(request)
    script = discovery.golden_script(request["assets"], request["names"])
    has_hooks = script is not None and (script.pre_compare or (request["decides"] and script.compare))
    reply["has_hooks"] = bool(has_hooks) and None not in reply["tensors"]
    if reply["has_hooks"]:
        compare_outputs({**request, "actuals": reply["tensors"], "goldens": reply["tensors"]})
    return reply


BY_NAME = {"inputs": shape_inputs, "values": compute_values, "golden": compute_golden, "compare": compare_outputs}
