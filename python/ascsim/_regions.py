"""Groups a launch's tensors into allocations, and carries their bytes to the worker and back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Iterable

import numpy as np

from ._tensors import Bytes, Tensor, address_of, bytes_at, span_of
from ._undefined import Runs, complement, set_undefined_runs, shifted, undefined_runs

__tracebackhide__ = True  # pytest then shows the caller's line

# A view keeps its distance from such a boundary of its storage, on which alignment, cache lines and timing depend.
_LINE_BYTES = 512


@dataclass
class Region:
    """Memory of this process that becomes one allocation of the device."""

    begin: int
    end: int
    tensors: list[Tensor] = field(default_factory=list)

    @property
    def size(self) -> int:
        return self.end - self.begin

    @property
    def name(self) -> str:
        return "/".join(dict.fromkeys(tensor.name for tensor in self.tensors))

    def offset_of(self, tensor: Tensor) -> int:
        return address_of(tensor.array) - self.begin if self.size else 0

    def send(self, shared: Bytes) -> Runs:
        """Gives the offsets of the bytes that are defined."""
        shared[:] = bytes_at(self.begin, self.size)
        return shifted(complement(undefined_runs(self.begin, self.end), self.begin, self.end), -self.begin)

    def receive(self, shared: Bytes, undefined: Runs) -> None:
        own = bytes_at(self.begin, self.size)
        if any(tensor.array.flags.writeable for tensor in self.tensors):
            if not np.array_equal(own, shared):  # it may be a file that is mapped for reading
                own[:] = shared
            set_undefined_runs(self.begin, self.end, shifted(undefined, self.begin))
        elif any((own[low:high] != shared[low:high]).any() for low, high in complement(undefined, 0, self.size)):
            raise ValueError(f"the kernel wrote to `{self.name}`, which is read-only")


def regions_of(tensors: Iterable[Tensor]) -> list[Region]:
    """Tensors that overlap share one. The others are apart, so that an overrun of one is seen."""
    alone = []
    for tensor in tensors:
        begin, end = span_of(tensor.array)
        alone.append(Region(begin - (begin - tensor.storage) % _LINE_BYTES if begin < end else end, end, [tensor]))
    merged: list[Region] = []
    for region in sorted((region for region in alone if region.size), key=lambda region: region.begin):
        if merged and region.begin < merged[-1].end:
            merged[-1].end = max(merged[-1].end, region.end)
            merged[-1].tensors += region.tensors
        else:
            merged.append(region)
    return merged + [region for region in alone if not region.size]
