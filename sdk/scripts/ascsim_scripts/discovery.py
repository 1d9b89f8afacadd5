"""Finds the functions that an operator's scripts register.

Files are read before any is imported: the folder also holds programs that must not run, and scripts for API tests
whose imports need a device.
"""

import ast
import functools
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, Dict, Iterable, Iterator, NamedTuple, Optional, Tuple

from ascsim_scripts import runner_modules
from ascsim_scripts.errors import ScriptError


class Script(NamedTuple):
    function: Any
    tolerance: Dict[str, Any]
    source: bytes
    pre_compare: Any = None
    compare: Any = None


def _plain(name: object) -> str:
    return str(name).replace("_", "").lower()


def _key_for(names: Iterable[str], keys: Iterable[Any]) -> Optional[str]:
    known = [key for key in keys if isinstance(key, str)]
    return next((key for name in names for key in known if _plain(key) == _plain(name)), None)


@functools.lru_cache(maxsize=None)
def _imported(file: Path) -> ModuleType:
    runner_modules.install()
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    name = f"operator_script_{file.stem}"
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # The loader would trust a __pycache__ whose size and time still match.
    exec(compile(file.read_bytes(), str(file), "exec", dont_inherit=True), vars(module))
    return module


def _files_with(assets: str, *words: bytes) -> Iterator[Tuple[Path, bytes, ast.Module]]:
    for file in sorted(Path(assets).rglob("[!_.]*.py")):
        source = file.read_bytes()
        if any(word in source for word in words):
            yield file, source, ast.parse(source, str(file))


def _may_register(tree: ast.Module, registry: str, names: Tuple[str, ...]) -> bool:
    for statement in tree.body:
        if not isinstance(statement, (ast.Assign, ast.AnnAssign)):
            continue
        nodes = list(ast.walk(statement))
        if any(isinstance(node, ast.Name) and node.id == registry for node in nodes):
            keys = [key for node in nodes if isinstance(node, ast.Dict) for key in node.keys]
            spelt = [key.value for key in keys if isinstance(key, ast.Constant)]
            return not keys or len(spelt) < len(keys) or _key_for(names, spelt) is not None
    return False


def _registered(module: ModuleType, entries: Dict[str, Any], names: Tuple[str, ...]) -> Any:
    key = _key_for(names, entries)
    if key is None:
        return None
    target = entries[key]
    if isinstance(target, str) and not hasattr(module, target):
        raise ScriptError(f"{Path(str(module.__file__)).name} registers `{target}`, but does not define it")
    return getattr(module, target) if isinstance(target, str) else target


def _from_spec(assets: str, names: Tuple[str, ...], member: str) -> Optional[Script]:
    for file, source, tree in _files_with(assets, b"__spec__", b"TestSpec"):
        if member.encode() not in source:
            continue
        classes = [node.name for node in tree.body if isinstance(node, ast.ClassDef)]
        by_convention = _key_for([name + "TestSpec" for name in names], classes)
        spec = None
        if _may_register(tree, "__spec__", names):
            spec = _registered(_imported(file), vars(_imported(file))["__spec__"], names)
        if spec is None and by_convention is not None:
            spec = getattr(_imported(file), by_convention)
        if getattr(spec, member, None) is not None:
            hooks = getattr(spec, "pre_compare", None), getattr(spec, "compare", None)
            return Script(getattr(spec, member), getattr(spec, "tolerance", None) or {}, source, *hooks)
    return None


def _from_registry(assets: str, names: Tuple[str, ...], registry: str) -> Optional[Script]:
    for file, source, tree in _files_with(assets, registry.encode()):
        if _may_register(tree, registry, names):
            module = _imported(file)
            function = _registered(module, getattr(module, registry).get("kernel", {}), names)
            if function is not None:
                return Script(function, {}, source)
    return None


def _kernel_names(tree: ast.Module) -> Iterator[str]:
    """Those that `__golden__` or `__spec__` registers a kernel's function under."""
    for statement in tree.body:
        if not isinstance(statement, ast.Assign) or not isinstance(statement.value, ast.Dict):
            continue
        registry, entries = getattr(statement.targets[0], "id", ""), statement.value
        keys = entries.keys if registry == "__spec__" else []
        for key, value in zip(entries.keys, entries.values):
            if registry == "__golden__" and getattr(key, "value", "") == "kernel" and isinstance(value, ast.Dict):
                keys = value.keys
        names = (str(key.value) for key in keys if isinstance(key, ast.Constant))
        yield from (name for name in names if not name.startswith("aclnn") and "." not in name)


def _refuse_other_names(assets: str, names: Tuple[str, ...]) -> None:
    """A script that is registered under a misspelt name would leave every value unchecked."""
    for file, _, tree in _files_with(assets, b"__golden__", b"__spec__"):
        others = list(_kernel_names(tree))
        if others and _key_for(names, others) is None:
            raise ScriptError(f"{file.name} registers `{others[0]}`, and nothing registers `{names[0]}`")


@functools.lru_cache(maxsize=None)
def input_script(assets: str, names: Tuple[str, ...]) -> Optional[Script]:
    return _from_spec(assets, names, "customize_inputs") or _from_registry(assets, names, "__input__")


@functools.lru_cache(maxsize=None)
def golden_script(assets: str, names: Tuple[str, ...]) -> Optional[Script]:
    script = _from_spec(assets, names, "golden") or _from_registry(assets, names, "__golden__")
    if script is None:
        _refuse_other_names(assets, names)
    return script
