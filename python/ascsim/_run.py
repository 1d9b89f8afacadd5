"""What a launch gives."""

from __future__ import annotations

import html
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Mapping, Union

from ._errors import Error

PathLike = Union[str, "os.PathLike[str]"]
# Makes the launch again, and writes its timeline in that format to that file.
Tracer = Callable[[str, str], None]


@dataclass(frozen=True)
class Finding:
    code: str
    severity: str
    message: str
    file: str  # of the later access
    line: int
    text: str = field(repr=False)  # as the report prints it
    details: Mapping[str, Any] = field(repr=False)  # its record in the JSON report

    @staticmethod
    def of(record: Mapping[str, Any]) -> Finding:
        site = record.get("second") or record["first"]
        return Finding(record["code"], record["severity"], record["message"], site["file"], site["line"],
                       record["text"], record)


class Run:
    """It keeps a copy of the launch's inputs, from which it makes a timeline when asked."""

    def __init__(self, report: Mapping[str, Any], tracer: Tracer | None = None) -> None:
        self.report = report  # the JSON report
        self.findings = [Finding.of(record) for record in report["findings"]]
        self.cycles: int = sum(launch["cycles"] for launch in report["launches"])
        self.time_us: float = sum(launch["time_us"] for launch in report["launches"])
        self.outputs: tuple[Any, ...] = ()  # of an operator
        self._tracer = tracer

    def html(self, path: PathLike | None = None) -> str:
        """The report as a web page, with a timeline. It is also written to `path`, if that is given."""
        with tempfile.TemporaryDirectory(prefix="ascsim-") as folder:
            return self._trace("html", Path(folder, "run.html") if path is None else path).read_text("utf-8")

    def vcd(self, path: PathLike) -> Path:
        """Writes the waveforms, and a GTKWave save file beside them."""
        return self._trace("vcd", path)

    def perfetto(self, path: PathLike) -> Path:
        """Writes a timeline for Perfetto."""
        return self._trace("perfetto", path)

    def _trace(self, format: str, path: PathLike) -> Path:
        if self._tracer is None:
            raise Error("only a launch that this process made through ascsim.load or ascsim.operator has a timeline")
        self._tracer(format, os.path.abspath(path))
        return Path(path)

    def __str__(self) -> str:
        return str(self.report["text"])

    def __repr__(self) -> str:
        kernels = ", ".join(launch["kernel"] for launch in self.report["launches"])
        return f"<ascsim.Run of {kernels or 'nothing'}: {self.cycles} cycles, {self.report['summary']}>"

    def _repr_html_(self) -> str:
        if self._tracer is None or not self.report["launches"]:
            return f"<pre>{html.escape(str(self))}</pre>"
        return (f'<iframe sandbox="allow-scripts allow-downloads" style="width:100%;height:40em;border:0" '
                f'srcdoc="{html.escape(self.html())}"></iframe>')

    def __reduce__(self) -> tuple[object, ...]:
        return Run, (self.report,)
