"""Fails the test whose launch has a finding, and skips the test that needs what is not modelled.

The summary, the baselines and the reports are those of `ascsim exec`. The plugin starts one unless it runs under one.
"""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from typing import Any, Callable, Generator, Iterator, Mapping, Sequence, TypeVar

import pytest

from . import _suite, _verdict
from ._errors import Error, HazardError, InputError, NotModelled
from ._installation import LIBRARY, has_toolkit
from ._library import BAD_INPUT, NO_VERDICT, OK, Library
from ._run import Run
from ._worker import worker_for

if not hasattr(pytest, "StashKey"):
    raise ImportError("ascsim's plugin needs pytest 7 or later; `-p no:ascsim` turns it off")

# Those of `ascsim exec`, each with the name of its value.
_OPTIONS = {
    "baseline": ("FILE", "leave out the findings in this baseline"),
    "update-baselines": (None, "record this run's findings in the baseline"),
    "suppressions": ("FILE", "leave out the findings that this file names"),
    "strict": (None, "also list the hazards that are normally silent"),
    "werror": (None, "let warnings fail a test"),
    "sarif": ("FILE", "write the findings as SARIF"),
    "html": ("FILE", "write the report as a web page"),
    "json": ("FILE", "write the report as JSON"),
}
_SKIP_PREFIX = "not modelled: "
_OWN_SUITE = pytest.StashKey[_suite.Suite]()

_Hook = TypeVar("_Hook", bound=Callable[..., object])


def _hook(**options: Any) -> Callable[[_Hook], _Hook]:
    """pytest.hookimpl has no type before pluggy 1.3."""
    mark: Callable[[_Hook], _Hook] = pytest.hookimpl(**options)
    return mark


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ascsim", "hazards in Ascend C kernels")
    for name, (value, help) in _OPTIONS.items():
        kind: dict[str, Any] = {"metavar": value} if value else {"action": "store_true"}
        group.addoption(f"--ascsim-{name}", help=help, **kind)


def _exec_options(given: argparse.Namespace) -> list[str]:
    values = {name: getattr(given, "ascsim_" + name.replace("-", "_"), None) for name in _OPTIONS}
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in values.items() if value]


def _begin_suite(config: pytest.Config, given: argparse.Namespace) -> None:
    if _suite.VARIABLE in os.environ or given.help or given.collectonly:
        return
    try:
        config.stash[_OWN_SUITE] = _suite.Suite(_exec_options(given))
    except InputError as error:
        raise pytest.UsageError(str(error)) from None
    config.add_cleanup(config.stash[_OWN_SUITE].abandon)


@_hook(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A conftest.py may import an extension, which then looks for the suite.
    _begin_suite(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    _begin_suite(config, config.option)
    is_under_exec = _suite.VARIABLE in os.environ and _OWN_SUITE not in config.stash
    if is_under_exec and not hasattr(config, "workerinput") and (options := _exec_options(config.option)):
        raise pytest.UsageError(f"this runs under `ascsim exec`, so give {' '.join(options)} to that")
    config.pluginmanager.register(_Plugin(config), "ascsim-session")


def _catches_on_purpose(error: Error) -> bool:
    """Whether test code caught it, and not a fallback of the code under test, or a thread that then ended."""
    if error.__traceback__ is None:  # as assertRaises leaves it
        return True
    names = error.__traceback__.tb_frame.f_globals
    return "pytest" in names or "@pytest_ar" in names or str(names.get("__name__")).startswith("_pytest.")


def _headlines(runs: Sequence[Run], root: Path) -> str:
    """One line for each finding, which the summary has in full."""
    lines: dict[object, str] = {}
    for run in runs:
        failing = [finding for finding in run.findings
                   if finding.severity == "error" or (run.report["werror"] and finding.severity == "warning")]
        for finding in failing:
            file = finding.file.removeprefix(f"{root}/")
            lines.setdefault(finding.details["key"], f"{finding.code} at {file}:{finding.line}")
        if not failing:
            lines[run.report["summary"]] = run.report["summary"]
    return "\n".join([*lines.values(), "see ascsim's summary at the end"])


def _info_of(error: BaseException) -> pytest.ExceptionInfo[BaseException]:
    __tracebackhide__ = isinstance(error, Error)  # a skip needs a frame that shows
    try:
        raise error
    except BaseException:
        return pytest.ExceptionInfo.from_current()


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


class _Plugin:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._library: Library | None = None
        self._errors: list[Error] = []  # that launches raised in this phase of the test
        self._has_launched = self._has_met_error = self._has_failed = False  # in this test
        self._skip_reason = ""
        self._is_used = bool(_exec_options(config.option))
        self._summary = ""
        _verdict.listener = self._hear

    def pytest_unconfigure(self) -> None:
        _verdict.listener = _verdict.label = None

    def _hear(self, _run: Run, error: Error | None) -> None:
        self._has_launched = self._is_used = True
        if error is not None:
            self._errors.append(error)

    def _in_process(self) -> Library | None:
        """The library, if extension modules use it in this process. After `ascsim env` they may at any time."""
        if self._library is None:
            try:
                self._library = Library(str(LIBRARY)) if has_toolkit() else Library(LIBRARY.name, os.RTLD_NOLOAD)
            except OSError:
                return None
            self._library.configure({"quiet": True})
        return self._library

    def _error_in_process(self) -> Error | None:
        library = self._in_process()
        if library is None:
            return None
        run = Run(library.take_report())
        self._has_launched |= bool(run.report["launches"])
        return _verdict.error_of(run)

    def _set_label(self, label: str) -> None:
        _verdict.label = label
        if self._library is not None:
            self._library.configure({"label": label})

    def _tell_suite(self, settings: Mapping[str, object]) -> None:
        if self._library is not None:
            self._library.configure(settings)
            return
        worker = worker_for(None, None)
        with worker.lock:
            worker.process().configure(settings)

    def pytest_sessionstart(self) -> None:
        self._in_process()

    @_hook(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        self._set_label(collector.nodeid)
        report = (yield).get_result()
        raised = getattr(getattr(report, "call", None), "excinfo", None)
        if raised is not None and isinstance(raised.value, NotModelled) and raised.value.reason == "unsupported":
            report.outcome, report.longrepr = "skipped", (str(collector.path), 1, f"{_SKIP_PREFIX}{raised.value}")
            report.used_ascsim = True
            self._tell_suite({"label": collector.nodeid, "skipped": str(raised.value)})

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._is_used |= hasattr(report, "used_ascsim")

    @_hook(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self._error_in_process()  # from before the test; it still fails the suite
        self._errors.clear()
        self._has_launched = self._has_met_error = self._has_failed = False
        self._set_label(item.nodeid)
        yield
        if self._has_met_error and not self._has_failed:
            self._tell_suite({"label": item.nodeid, "expected": True})
        self._set_label("")

    # After unittest's plugin has put a TestCase's error into `call`, and before the report is made from that.
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        __tracebackhide__ = True
        raised = None if call.excinfo is None else call.excinfo.value
        launched, self._errors = self._errors, []
        errors: list[Error] = [error for error in _causes(raised) if isinstance(error, (HazardError, NotModelled))]
        errors += [error for error in launched if error not in errors and not _catches_on_purpose(error)]
        errors += filter(None, [self._error_in_process()])
        hazards = [error for error in errors if isinstance(error, HazardError)]
        stops = [error for error in errors if isinstance(error, NotModelled)]
        failing = [*hazards, *(error for error in stops if error.reason != "unsupported")]
        self._skip_reason = "" if failing or not stops else str(stops[0])
        self._has_met_error |= bool(failing or (launched and not self._skip_reason))
        self._has_launched |= bool(errors)
        if hazards:
            headlines = _headlines([error.run for error in hazards], self._config.invocation_params.dir)
            for error in hazards:
                error.args = (headlines,)
        if self._skip_reason:
            call.excinfo = _info_of(pytest.skip.Exception(_SKIP_PREFIX + self._skip_reason))
            self._tell_suite({"label": item.nodeid, "skipped": self._skip_reason})
        elif failing and not any(error is failing[0] for error in _causes(raised)):
            failing[0].__context__ = raised
            call.excinfo = _info_of(failing[0])

    @_hook(hookwrapper=True, tryfirst=True, specname="pytest_runtest_makereport")
    def pytest_runtest_makereport_after(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        self._has_failed |= report.failed
        if self._has_launched:
            report.used_ascsim = True  # pytest-xdist takes it to the main process
        if self._skip_reason and isinstance(report.longrepr, tuple):
            report.longrepr = (str(item.path), (item.location[1] or 0) + 1, _SKIP_PREFIX + self._skip_reason)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._is_used |= hasattr(report, "used_ascsim")

    @_hook(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if _OWN_SUITE not in self._config.stash:
            return
        status, summary = self._config.stash[_OWN_SUITE].end(int(session.exitstatus))
        # Most projects in which the plugin is loaded launch nothing.
        if not self._is_used and (status == NO_VERDICT or session.exitstatus != OK):
            return
        self._summary = summary
        if status != OK and session.exitstatus == OK:
            session.exitstatus = pytest.ExitCode.USAGE_ERROR if status == BAD_INPUT else pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._summary:
            terminalreporter.section("ascsim")
            terminalreporter.write_line(self._summary)
