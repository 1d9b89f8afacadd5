"""Chooses the Python that runs the scripts. A virtual environment or pyenv often hides the one that has NumPy."""

import importlib.util
import os
import shutil
import subprocess
import sys


def restart_with_numpy() -> None:
    """Becomes the first `python3` on the PATH that has NumPy. Returns if this one has it, was named, or none has."""
    if os.environ.get("ASCSIM_PYTHON") or importlib.util.find_spec("numpy") is not None:
        return
    for folder in os.get_exec_path():
        python = shutil.which("python3", path=folder)
        if python is not None and subprocess.run([python, "-Bc", "import numpy"], capture_output=True).returncode == 0:
            os.execve(python, [python, "-B", *sys.argv], {**os.environ, "ASCSIM_PYTHON": python})
