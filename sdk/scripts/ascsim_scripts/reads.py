"""The files and folders that this process has read. ascsim keeps a reply for as long as none of them changes."""

import os
import sys
from types import FrameType
from typing import Any, Iterable, List, Optional, Set, Tuple

_READS = {"open", "os.listdir", "os.scandir", "ctypes.dlopen"}
_ASKS_OTHERS = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.fork", "socket.connect"}


def _is_importing_package() -> bool:
    """Libraries start programs to learn about the host, which does not change."""
    frame: Optional[FrameType] = sys._getframe()
    while frame is not None:
        if frame.f_code.co_name == "<module>":
            return "-packages" + os.sep in frame.f_code.co_filename
        frame = frame.f_back
    return False


class Reads:
    def __init__(self) -> None:
        self._paths: Set[str] = set()
        self._told: Set[str] = set()
        self._is_complete = hasattr(sys, "addaudithook")
        if self._is_complete:
            sys.addaudithook(self._note)

    def _note(self, event: str, arguments: Tuple[Any, ...]) -> None:
        if event in _READS and isinstance(arguments[0], (str, bytes, os.PathLike)):
            self._paths.add(os.path.abspath(os.fsdecode(arguments[0])))
        elif event in _ASKS_OTHERS and not _is_importing_package():
            self._is_complete = False

    def take_new(self, folders_of_request: Iterable[str]) -> Optional[List[str]]:
        """None once a script has done something whose result no file tells."""
        files = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
        self._paths.update(path for path in [*files, *sys.path, sys.executable] if isinstance(path, str))
        skipped = tuple(os.path.join(folder, "") for folder in ["/dev", "/proc", "/sys", *folders_of_request])
        new = [path for path in self._paths - self._told if path[:1] == "/" and not (path + "/").startswith(skipped)]
        self._told |= self._paths
        return sorted(new) if self._is_complete else None
