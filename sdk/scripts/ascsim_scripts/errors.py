"""What the user is told when a script fails."""

import sys
import traceback
from pathlib import Path


class ScriptError(Exception):
    """A script did not keep the runner's conventions. The message is for the user."""


def cause_of(error: BaseException, assets: str) -> str:
    if isinstance(error, ScriptError):
        return str(error)
    if isinstance(error, ModuleNotFoundError):
        return f"{sys.executable} has no module `{error.name}`; install it, or name another Python in ASCSIM_PYTHON"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(assets)]
    place = f"{Path(frames[-1].filename).name}:{frames[-1].lineno}: " if frames else ""
    return f"{place}{type(error).__name__}: {' '.join(str(error).split())[:400]}"
