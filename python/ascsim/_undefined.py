"""Tensors whose bytes start undefined, and stay so until a kernel or Python writes them.

Nothing tells of Python's writes, so the evidence is the contents: such a tensor starts out filled with a word that no
data has.
"""

from __future__ import annotations

import bisect
import math
import operator
import threading
import weakref
from typing import Any, Iterable, Sequence, TypeVar, cast

import numpy as np

from ._tensors import Bytes, address_of, is_torch, kind_of, torch_module

Runs = list[tuple[int, int]]  # each from its first byte to the one past its last, in order
TensorLike = TypeVar("TensorLike")

# As a float, and each half of it as a float16 or a bfloat16, this is a NaN that no arithmetic gives.
_WORD = np.uint32(0xFFB5_7FD3)


def within(runs: Iterable[tuple[int, int]], begin: int, end: int) -> Runs:
    return [(max(low, begin), min(high, end)) for low, high in runs if max(low, begin) < min(high, end)]


def shifted(runs: Iterable[tuple[int, int]], distance: int) -> Runs:
    return [(low + distance, high + distance) for low, high in runs]


def complement(runs: Runs, begin: int, end: int) -> Runs:
    edges = [begin, *(edge for run in runs for edge in run), end]
    return within(zip(edges[::2], edges[1::2]), begin, end)


class Fresh:
    """The memory of one call of `empty`. Its runs are offsets."""

    def __init__(self, words: Any, size: int, dtype: str) -> None:
        self.begin = address_of(words)
        self.end = self.begin + size
        self.words = weakref.ref(words)
        # Half of the word is too likely a value of an integer.
        self.unit = 2 if dtype in ("float16", "bfloat16") else 4
        self.runs: Runs = [(0, size)]

    def undefined_in(self, words: Any, begin: int, end: int) -> Runs:
        """What is left of the runs between those addresses, after Python's writes."""
        found: Runs = []
        for low, high in within(self.runs, begin - self.begin, end - self.begin):
            first, last = low // 4, (high + 3) // 4
            is_filler = words[first:last].view(np.uint8) == np.full(last - first, _WORD).view(np.uint8)
            is_filler[:low - 4 * first] = is_filler[high - 4 * first:] = True
            if is_filler.all():
                found.append((low, high))
                continue
            is_unit_filler = is_filler.reshape(-1, self.unit).all(axis=1)
            edges = np.flatnonzero(np.diff(is_unit_filler, prepend=False, append=False)) * self.unit + 4 * first
            found += within(zip(edges[::2].tolist(), edges[1::2].tolist()), low, high)
        return shifted(found, self.begin)

    def replace(self, words: Any, begin: int, end: int, undefined: Runs) -> None:
        """Takes a launch's word for what is undefined between those addresses."""
        size = self.end - self.begin
        inside = shifted(within(undefined, self.begin, self.end), -self.begin)
        self.runs = within(self.runs, 0, begin - self.begin) + inside + within(self.runs, end - self.begin, size)
        for low, high in inside:
            filler = np.full((high + 3) // 4 - low // 4, _WORD).view(np.uint8)
            words.view(np.uint8)[low:high] = filler[low % 4:][:high - low]


class _Registry:
    """The live ones, by address."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._begins: list[int] = []
        self._all: list[Fresh] = []
        self._sweep_at = 0

    def add(self, fresh: Fresh) -> None:
        with self._lock:
            if len(self._all) >= self._sweep_at:
                self._all = [other for other in self._all if other.words() is not None]
                self._begins = [other.begin for other in self._all]
                self._sweep_at = 2 * len(self._all) + 64
            # Whatever lay here before is dead.
            place = self._overlapping(fresh.begin, fresh.end)
            self._all[place], self._begins[place] = [fresh], [fresh.begin]

    def _overlapping(self, begin: int, end: int) -> slice:
        first = bisect.bisect_right(self._begins, begin)
        if first > 0 and self._all[first - 1].end > begin:
            first -= 1
        return slice(first, max(first, bisect.bisect_left(self._begins, end)))

    def find(self, begin: int, end: int) -> list[tuple[Fresh, Any]]:
        with self._lock:
            found = [(fresh, fresh.words()) for fresh in self._all[self._overlapping(begin, end)]]
        return [(fresh, words) for fresh, words in found if words is not None]


_registry = _Registry()


def undefined_runs(begin: int, end: int) -> Runs:
    """The addresses between those two that hold no value."""
    return [run for fresh, words in _registry.find(begin, end) for run in fresh.undefined_in(words, begin, end)]


def set_undefined_runs(begin: int, end: int, runs: Runs) -> None:
    for fresh, words in _registry.find(begin, end):
        fresh.replace(words, begin, end, runs)


def _undefined_bytes(size: int, dtype: str) -> Bytes:
    words = np.full((size + 3) // 4, _WORD)
    if size > 0:
        _registry.add(Fresh(words, size, dtype))
    return words.view(np.uint8)[:size]


def empty(shape: int | Sequence[int], dtype: Any) -> Any:
    """A tensor whose bytes are undefined: PyTorch's for a dtype of PyTorch, and else NumPy's."""
    extents = [operator.index(extent) for extent in (shape if isinstance(shape, Iterable) else [shape])]
    if any(extent < 0 for extent in extents):
        raise ValueError(f"the shape {extents} has a negative extent")
    count = math.prod(extents)
    torch = torch_module()
    if torch is None or not isinstance(dtype, torch.dtype):
        dtype = np.dtype(dtype)
        return _undefined_bytes(count * dtype.itemsize, dtype.name).view(dtype).reshape(extents)
    if count == 0:
        return torch.empty(extents, dtype=dtype, device="cpu")
    size = count * torch.empty(0, dtype=dtype, device="cpu").element_size()
    return torch.frombuffer(_undefined_bytes(size, str(dtype).removeprefix("torch.")), dtype=dtype).reshape(extents)


def empty_like(tensor: TensorLike, dtype: Any = None) -> TensorLike:
    """A contiguous tensor of that shape, whose bytes are undefined."""
    if not isinstance(tensor, np.ndarray) and not is_torch(tensor):
        raise TypeError(f"empty_like takes a NumPy array or a PyTorch tensor, not {kind_of(tensor)}")
    like = cast(Any, tensor)
    return cast(TensorLike, empty(like.shape, like.dtype if dtype is None else dtype))
