"""The base class of the vendor's example tests, with its tolerances."""

from __future__ import annotations

import os
import random
import unittest
from typing import Any

import torch


def run_tests() -> None:
    unittest.main()


def _on_host(value: Any) -> torch.Tensor:
    return torch.as_tensor(value).detach().cpu()


class TestCase(unittest.TestCase):
    precision = 1e-5

    def setUp(self) -> None:
        seed = int(os.environ.get("SEED", "666"))
        torch.manual_seed(seed)
        random.seed(seed)

    def assertRtolEqual(self, x: Any, y: Any, prec: float = 1e-4, prec16: float = 1e-3, auto_trans_dtype: bool = False,
                        message: str | None = None) -> None:
        """The tolerance is also the share of the elements that may miss it, by absolute or else by relative error."""
        if isinstance(x, (list, tuple)) and isinstance(y, (list, tuple)):
            super().assertEqual(len(x), len(y), message)
            for left, right in zip(x, y):
                self.assertRtolEqual(left, right, prec, prec16, auto_trans_dtype, message)
            return
        left, right = _on_host(x), _on_host(y)
        left = left.to(right.dtype) if auto_trans_dtype else left
        super().assertEqual((left.shape, left.dtype), (right.shape, right.dtype), message)
        tolerance = 0 if left.dtype == torch.bool else prec16 if left.dtype in (torch.half, torch.bfloat16) else prec
        left, right = left.double(), right.double()
        error = torch.where(left == right, 0, (left - right).abs())
        limits = (tolerance, tolerance * torch.maximum(left.abs(), right.abs()))
        misses = min(int((~(error <= limit)).sum()) for limit in limits)
        if misses > tolerance * left.numel():
            self.fail(message or f"{misses} of {left.numel()} elements differ by more than {tolerance}")

    def assertEqual(self, first: Any, second: Any, prec: Any = None, message: Any = None) -> None:
        """Tensors and floats may differ by `prec`."""
        if isinstance(prec, str):
            prec, message = None, prec
        if any(isinstance(value, (torch.Tensor, float)) for value in (first, second)):
            torch.testing.assert_close(_on_host(first).double(), _on_host(second).double(), rtol=0, equal_nan=True,
                                       atol=self.precision if prec is None else prec, msg=message or None)
        elif isinstance(first, (list, tuple)) and isinstance(second, (list, tuple)):
            super().assertEqual(len(first), len(second), message)
            for left, right in zip(first, second):
                self.assertEqual(left, right, prec, message)
        else:
            super().assertEqual(first, second, message)
