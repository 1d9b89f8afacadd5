"""Modules that let an import succeed, for tests that never use what they import from it."""

from __future__ import annotations

import importlib
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any, Iterator, Sequence

from ._errors import NotModelled

__tracebackhide__ = True  # pytest then shows the caller's line


def _is_importing() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame is not None and not frame.f_code.co_filename.startswith("<frozen importlib._bootstrap"):
        frame = frame.f_back
    return frame is not None


class _Placeholder(ModuleType):
    """A module, or any name in one. An import may do with it what imports do. Any later use is not modelled."""

    def _use(self) -> None:
        if not _is_importing():
            raise NotModelled(f"{self.__name__}, which is a stand-in")

    def __getattr__(self, name: str) -> ModuleType:
        # Tools probe every object of a module for these.
        if name.startswith(("__", "pytest", "_pytest")):
            raise AttributeError(name)
        full_name = f"{self.__name__}.{name}"
        return importlib.import_module(full_name) if full_name in _finder.values else _Placeholder(full_name)

    def __call__(self, *arguments: object, **named: object) -> object:
        self._use()
        is_decorator = len(arguments) == 1 and not named and callable(arguments[0])
        return arguments[0] if is_decorator else _Placeholder(f"{self.__name__}()")

    def __bool__(self) -> bool:
        self._use()
        return False

    def __iter__(self) -> Iterator[object]:
        self._use()
        return iter(())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (ModuleType, type)):  # `inspect` and pytest compare with those
            self._use()
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def __getitem__(self, _key: object) -> _Placeholder:
        self._use()
        return self

    __or__ = __ror__ = __getitem__  # in annotations

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        def refuse(cls: type, /, *_arguments: object, **_named: object) -> object:
            self._use()
            return object.__new__(cls)

        return (type(self.__name__, (), {"__new__": refuse, "__init__": lambda *_arguments, **_named: None}),)


class _Finder(MetaPathFinder, Loader):
    def __init__(self) -> None:
        self.values: dict[str, dict[str, object]] = {}  # by module

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        is_ours = any(name == module or name.startswith(module + ".") for module in self.values)
        return ModuleSpec(name, self, is_package=True) if is_ours else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Placeholder(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in self.values:
            vars(module).update(self.values[module.__name__])


_finder = _Finder()


def stand_in(*modules: str, **values: Any) -> None:
    """From now on those modules and all below them can be imported, and have any name, or the values given here."""
    for module in modules:
        if module in sys.modules and not isinstance(sys.modules[module], _Placeholder):
            raise ValueError(f"`{module}` has been imported already")
        _finder.values.setdefault(module, {}).update(values)
        if module in sys.modules:
            vars(sys.modules[module]).update(values)
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
