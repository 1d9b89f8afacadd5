"""The request loop. It imports only the standard library, so that it can say when NumPy is missing."""

import ast
import math
import os
import signal
import sys
import traceback
from pathlib import Path
from typing import Any, Dict


class ScriptError(Exception):
    """A script did not keep the runner's conventions. The message is for the user."""


class _NamedFloats(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(float(node.id))


def _spelt(value: Any) -> str:
    """As ascsim's parser reads it: no escapes beyond the common ones, and no NumPy scalars."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_spelt(str(key))}: {_spelt(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(_spelt(item) for item in value) + "]"
    if value is None or isinstance(value, (bool, int)):
        return repr(value)
    if isinstance(value, float):
        return repr(float(value))
    return "'" + str(value).replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"


def _cause(error: BaseException, assets: str) -> str:
    if isinstance(error, ScriptError):
        return str(error)
    if isinstance(error, ModuleNotFoundError):
        return f"{sys.executable} has no module `{error.name}`; install it, or name another Python in ASCSIM_PYTHON"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(assets)]
    place = f"{Path(frames[-1].filename).name}:{frames[-1].lineno}: " if frames else ""
    return f"{place}{type(error).__name__}: {' '.join(str(error).split())[:400]}"


def _answer(request: Dict[str, Any]) -> Dict[str, Any]:
    # ascsim ends a script that hangs, but may itself be killed first.
    signal.alarm(min(math.ceil(request["seconds"]) + 5, 1 << 30))
    try:
        from ascsim_scripts import tasks

        os.makedirs(request["folder"], exist_ok=True)
        os.chdir(request["folder"])
        return tasks.BY_NAME[request["task"]](request)
    except (Exception, SystemExit) as error:
        return {"error": _cause(error, request["assets"])}
    finally:
        os.chdir("/")
        signal.alarm(0)


def serve(channel: int) -> None:
    os.set_inheritable(channel, False)
    # One thread sums in the same order on every host, and cases run side by side anyway.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    with open(channel, "rb") as requests, open(channel, "wb", closefd=False) as replies:
        for line in requests:
            text = line.decode(errors="replace")
            request = ast.literal_eval(_NamedFloats().visit(ast.parse(text, mode="eval")))
            replies.write(_spelt(_answer(request)).encode(errors="replace") + b"\n")
            replies.flush()
