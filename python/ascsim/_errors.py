from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._run import Run


class Error(Exception):
    """What ascsim raises, but for Python's own errors about arguments."""

    __module__ = "ascsim"


class InputError(Error):
    """The simulator refused the input: a file, a compile, an option, or a call that an operator's tiling refuses."""

    __module__ = "ascsim"


class HazardError(Error):
    """A launch has a finding that fails it. The message is the report."""

    __module__ = "ascsim"

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.run)


class NotModelled(Error):
    """There is no verdict. `reason` is unsupported, limit, timeout, interrupted, unchecked or died."""

    __module__ = "ascsim"

    def __init__(self, message: str, reason: str = "unsupported", run: Run | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.run = run


class HazardWarning(UserWarning):
    """A launch has a finding that does not fail it."""

    __module__ = "ascsim"
