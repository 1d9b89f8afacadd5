"""Kernels as Python functions."""

from __future__ import annotations

import functools
import operator
from typing import Any, Mapping, Sequence

from ._errors import InputError
from ._launching import Checks, Defines, Loaded, Paths, Transfer, absolute_paths, bind, compile_options, judged
from ._run import PathLike, Run
from ._values import Packer, listed, suggestion
from ._worker import Worker, worker_for

__tracebackhide__ = True  # pytest then shows the caller's line

_SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx", ".asc", ".cce")


def load(source: Paths, *, chip: str | None = None, auto_sync: bool | None = None, defines: Defines = (),
         includes: Paths = (), forced_includes: Paths = (), dtypes: Sequence[str] = (), opbase: PathLike | None = None,
         tiling_key: int = 0, cores: int | None = None, strict: bool = False, werror: bool = False,
         timeout: float = 0) -> Module:
    """Compiles a source or a list of them, or opens a kernel binary. The options are those of `ascsim run`."""
    files = absolute_paths(source)
    binary = files[0] if len(files) == 1 and not files[0].endswith(_SOURCE_SUFFIXES) else None
    what = compile_options(defines, includes, auto_sync, opbase)
    what["binary" if binary else "source"] = binary or files
    what["forced_includes"] = absolute_paths(forced_includes)
    what["dtypes"] = [dtypes] if isinstance(dtypes, str) else list(dtypes)
    what["tiling_key"] = _whole("tiling_key", tiling_key, 0, 2**64 - 1)
    return Module(worker_for(chip, cores, binary), what, Checks(strict, werror, timeout))


def _whole(name: str, value: Any, low: int, high: int) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"`{name}` is an integer, not {value!r}")
    if not low <= operator.index(value) <= high:
        raise ValueError(f"`{name}` is from {low} to {high}, not {value}")
    return operator.index(value)


class Module:
    """Its kernels are its attributes. `module["ops::add<half>"]` gives any, and instances of templates."""

    def __init__(self, worker: Worker, what: Mapping[str, Any], checks: Checks) -> None:
        self._worker = worker
        self._what = what
        self._checks = checks
        self._builds: dict[tuple[str, int | None], Loaded] = {}
        self._build("", None)

    def _build(self, instance: str, tiling_key: int | None) -> Loaded:
        if (instance, tiling_key) not in self._builds:
            what = {**self._what, **({"entry": instance} if instance else {}),
                    **({} if tiling_key is None else {"tiling_key": tiling_key})}
            self._builds[instance, tiling_key] = Loaded(self._worker, "load", what=what)
        return self._builds[instance, tiling_key]

    def _names(self) -> list[str]:
        description = self._build("", None).description
        return list(dict.fromkeys([*(kernel["name"] for kernel in description["kernels"]), *description["templates"]]))

    def __getitem__(self, name: str) -> Kernel:
        plain, bracket, arguments = name.partition("<")
        names = self._names()
        found = [each for each in names if each == plain] or [each for each in names if each.endswith("::" + plain)]
        if not found:
            raise KeyError(f"there is no kernel `{plain}`; {suggestion(plain, names)}")
        if len(found) > 1:
            raise KeyError(f"`{plain}` could be any of {listed(found)}")
        return Kernel(self, found[0] + bracket + arguments)

    def __getattr__(self, name: str) -> Kernel:
        if "_builds" not in vars(self):  # a copy that is still empty
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __dir__(self) -> list[str]:
        return [name.rpartition("::")[2] for name in self._names()]

    def __repr__(self) -> str:
        return f"<ascsim.Module for {self._build('', None).description['chip']}: {', '.join(self._names())}>"


class Kernel:
    """`kernel[blocks](...)` launches it."""

    def __init__(self, module: Module, name: str) -> None:
        self._module = module
        self.name = name

    def __getitem__(self, blocks: int) -> Launcher:
        return self.launcher(blocks)

    def launcher(self, blocks: int, *, tiling_key: int | None = None, dynamic_ub_bytes: int | None = None) -> Launcher:
        module = self._module
        tiling_key = module._what["tiling_key"] if tiling_key is None else tiling_key
        options = {"blocks": _whole("blocks", blocks, 1, 65535),
                   "tiling_key": _whole("tiling_key", tiling_key, 0, 2**64 - 1),
                   "dynamic_ub_bytes": -1 if dynamic_ub_bytes is None
                   else _whole("dynamic_ub_bytes", dynamic_ub_bytes, 0, 2**32 - 1)}
        instance = self.name if "<" in self.name else ""
        build = module._build(instance, None)
        if build.description.get("tiling_key", tiling_key) != tiling_key:
            build = module._build(instance, options["tiling_key"])
        return Launcher(module._worker, module._checks, build, self.name, options)

    def __call__(self, /, *arguments: object, **named: object) -> Run:
        raise TypeError(f"say how many blocks to launch, as in {self.name}[8](...)")

    def __repr__(self) -> str:
        return f"<ascsim.Kernel {self.name}>"


class Launcher:
    """A kernel with its number of blocks. Its arguments are the kernel's, by position or by name."""

    def __init__(self, worker: Worker, checks: Checks, build: Loaded, name: str, options: Mapping[str, int]) -> None:
        self._worker = worker
        self._checks = checks
        self._build = build
        self._name = name
        self._options = options

    def _entry(self) -> Any:
        kernels = self._build.description["kernels"]
        found = [kernel for kernel in kernels if kernel["name"] == self._name]
        # An instance of a template has the name that the source or the tiling key gives it.
        found = found or [kernel for kernel in kernels if kernel["name"].split("<")[0] == self._name.split("<")[0]]
        if not found:
            raise TypeError(f"`{self._name}` is a template; name an instance, as in module[\"{self._name}<half>\"]")
        return found[0]

    def __call__(self, /, *arguments: object, **named: object) -> Run:
        with self._worker.lock:
            process = self._build.process()
            entry = self._entry()
            names = [parameter["name"] or f"arg{index}" for index, parameter in enumerate(entry["parameters"])]
            bound = bind(self._name, names, arguments, named)
            if missing := [name for name in names if name not in bound]:
                raise TypeError(f"{self._name}({', '.join(names)}) is given no {listed(missing)}")
            if any("layout" not in parameter for parameter in entry["parameters"]):
                raise InputError(f"the binary has no debug information on the parameters of {self._name}")
            packer = Packer(self._build.description["structs"])
            values = [packer.pack(name, parameter["layout"], bound[name])
                      for name, parameter in zip(names, entry["parameters"])]
            transfer = Transfer((name, target) for name, value in zip(names, values) for _, target in value.pointers)
            request = {"kernel": entry["name"], "options": self._options,
                       "values": [(bytes(value.data), [(at, transfer.pointer_to(to)) for at, to in value.pointers])
                                  for value in values]}
            self._checks.apply_to(process)
            reply = transfer.launch(process, "launch", {"module": self._build.handle, **request})
        return judged(reply, functools.partial(self._trace, transfer, request))

    def _trace(self, transfer: Transfer, request: Mapping[str, object], format: str, file: str) -> None:
        with self._worker.lock:
            process = self._build.process()
            self._checks.apply_to(process)
            transfer.trace(process, "launch", {"module": self._build.handle, **request}, format, file)
