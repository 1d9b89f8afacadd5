"""The request loop. It imports only the standard library, so that it can say when NumPy is missing."""

import json
import math
import os
import signal
from typing import Any, Dict, Set

from ascsim_scripts.errors import cause_of
from ascsim_scripts.reads import Reads


def _decoded(fields: Dict[str, Any]) -> Any:
    """JSON has no tuples, infinities or NaN, so each travels as an object with one key."""
    if "$tuple" in fields:
        return tuple(fields["$tuple"])
    return float(fields["$float"]) if "$float" in fields else fields


def _encoded(value: Any) -> Any:
    if hasattr(value, "tolist"):  # a number or an array of NumPy
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _encoded(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_encoded(item) for item in value]
    return {"$float": str(value)} if isinstance(value, float) and not math.isfinite(value) else value


def _answer(request: Dict[str, Any]) -> Dict[str, Any]:
    # ascsim ends a script that hangs, but may itself be killed first.
    signal.alarm(min(math.ceil(request["seconds"]) + 5, 1 << 30))
    try:
        from ascsim_scripts import tasks

        os.makedirs(request["folder"], exist_ok=True)
        os.chdir(request["folder"])
        return tasks.BY_NAME[request["task"]](request)
    except (Exception, SystemExit) as error:
        return {"error": cause_of(error, request["assets"])}
    finally:
        os.chdir("/")
        signal.alarm(0)


def serve(channel: int) -> None:
    os.set_inheritable(channel, False)
    # One thread sums in the same order on every host, and cases run side by side anyway.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    reads = Reads()
    folders: Set[str] = set()
    with open(channel, "rb") as requests, open(channel, "wb", closefd=False) as replies:
        for line in requests:
            request = json.loads(line, object_hook=_decoded)
            reply = _encoded(_answer(request))
            folders.update([request["folder"], os.path.realpath(request["folder"])])
            reply["reads"] = reads.take_new(folders)
            replies.write(json.dumps(reply, ensure_ascii=False, default=str).encode(errors="replace") + b"\n")
            replies.flush()
