"""Builds the sources in csrc against the PyTorch at hand, once, and loads them and the simulator."""

from __future__ import annotations

import ctypes
import fcntl
import hashlib
import os
import subprocess
import sys
from ctypes import c_char_p, c_size_t, c_void_p
from pathlib import Path

import torch

from ascsim import InputError

# In a build folder the package's files are links to the sources, so this is not resolved.
_PACKAGE = Path(__file__).absolute().parent
_PREFIX = _PACKAGE.parents[3]
_OLDEST_PYTORCH = (2, 6)


def _cache_folder() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("ASCSIM_CACHE_DIR") or caches / "ascsim").absolute() / "torch_npu"


def _compile(output: Path) -> None:
    from torch.utils.cpp_extension import include_paths, library_paths  # this takes a second

    print(f"ascsim: building the torch_npu stand-in for PyTorch {torch.__version__}, once", file=sys.stderr)
    compiler = os.environ.get("ASCSIM_CLANG") or "clang++"
    # One unit, since PyTorch's headers take most of the time. Extensions find PyTorch's symbols through its libraries.
    unit = "".join(f'#include "{source.name}"\n' for source in sorted(_PACKAGE.glob("csrc/*.cpp")))
    command = [compiler, "-std=c++17", "-shared", "-fPIC", "-w", "-x", "c++", "-", "-o", str(output),
               f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
               f"-I{_PACKAGE}/csrc", f"-I{_PREFIX}/share/ascsim/host", *(f"-I{path}" for path in include_paths()),
               *(f"-L{path}" for path in library_paths()),
               "-Wl,--no-as-needed", "-lc10", "-ltorch_cpu", "-ltorch", "-ltorch_python"]
    try:
        result = subprocess.run(command, input=unit, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise InputError(f"cannot run {compiler}: {error.strerror}; name a clang in ASCSIM_CLANG") from None
    if result.returncode != 0:
        raise InputError(f"the torch_npu stand-in does not build with PyTorch {torch.__version__}:\n{result.stderr}")


def _built() -> Path:
    if tuple(map(int, torch.__version__.split(".")[:2])) < _OLDEST_PYTORCH:
        raise InputError("the torch_npu stand-in needs PyTorch {}.{} or later, not {}".format(
            *_OLDEST_PYTORCH, torch.__version__))
    key = hashlib.sha256(f"{torch.__version__} {torch.version.git_version} {torch.__file__}".encode())
    for file in [Path(__file__), *sorted(_PACKAGE.glob("csrc/*")), _PREFIX / "share/ascsim/host/ascsim/ascsim.h"]:
        key.update(file.read_bytes())
    library = _cache_folder() / f"{key.hexdigest()[:32]}.so"
    if not library.exists():
        library.parent.mkdir(parents=True, exist_ok=True)
        with open(library.with_name("lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not library.exists():
                _compile(library.with_suffix(".part"))
                library.with_suffix(".part").rename(library)
    return library


# Extensions bind to both when they are loaded.
simulator = ctypes.CDLL(str(_PREFIX / "lib/libascsim.so"), ctypes.RTLD_GLOBAL)
device = ctypes.CDLL(str(_built()), ctypes.RTLD_GLOBAL)

simulator.ascsim_error.restype = simulator.aclGetRecentErrMsg.restype = simulator.aclrtGetSocName.restype = c_char_p
device.ascsim_torch_current_stream.restype = device.ascsim_torch_stream.restype = c_void_p
device.ascsim_torch_memory_allocated.restype = device.ascsim_torch_peak_memory.restype = c_size_t
device.ascsim_torch_nz_shape.restype = c_size_t


def call(name: str, *arguments: object) -> None:
    """Makes an acl call, or one of the C library."""
    if getattr(simulator, name)(*arguments) != 0:
        reason = simulator.ascsim_error() if name.startswith("ascsim_") else simulator.aclGetRecentErrMsg()
        raise RuntimeError(f"{name} failed: {(reason or b'').decode(errors='replace')}")
