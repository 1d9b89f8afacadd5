"""Keeps an `ascsim exec` open for a process that was not started by one."""

from __future__ import annotations

import os
import subprocess
from typing import Sequence

from ._errors import InputError
from ._installation import COMMAND

VARIABLE = "ASCSIM_EXEC"


class Suite:
    """Every launch of this process and of those that it starts counts in it, until `end`."""

    def __init__(self, options: Sequence[str]) -> None:
        stand_in = f'echo "${VARIABLE}"; read -r status; exit "${{status:-130}}"'
        self._exec = subprocess.Popen([str(COMMAND), "exec", *options, "--", "/bin/sh", "-c", stand_in],
                                      stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                      bufsize=0, start_new_session=True)
        assert self._exec.stdout is not None
        line = os.fsdecode(self._exec.stdout.readline())
        if not os.path.isdir(line.rstrip("\n")):
            raise InputError((line + os.fsdecode(self._exec.communicate()[0])).rstrip())
        os.environ[VARIABLE] = line.rstrip("\n")

    def end(self, status: int) -> tuple[int, str]:
        """Takes this process's exit status. Gives the suite's, and its summary."""
        os.environ.pop(VARIABLE, None)
        summary, _ = self._exec.communicate(b"%d\n" % status)
        return self._exec.returncode, summary.decode(errors="replace").rstrip()

    def abandon(self) -> None:
        if self._exec.returncode is None:
            self.end(130)
