import ml_dtypes
import numpy as np
import pytest
import torch

import ascsim


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float8_e4m3fn, torch.int64, torch.bool])
def test_any_dtype_goes_through(kernels, dtype):
    x = torch.arange(40).reshape(5, 8).to(dtype)
    y = ascsim.empty_like(x)
    kernels.copy_bytes[1](x, y, x.numel() * x.element_size())
    assert (y.dtype, y.float().tolist()) == (dtype, x.float().tolist())


def test_bfloat16_is_told_from_float16(kernels):
    copy = kernels["copy_of<bfloat16_t>"][1]
    x = np.arange(8).astype(ml_dtypes.bfloat16)
    y = ascsim.empty(8, torch.bfloat16)
    copy(x, y, torch.tensor(8))
    assert y.tolist() == list(range(8))
    with pytest.raises(TypeError, match="`to` .* takes bfloat16, not float16"):
        copy(x, y.half(), 8)


def test_views_keep_their_aliasing(kernels):
    x = torch.zeros(8, dtype=torch.int32)
    kernels.add_one[1](x[:-1], x.numpy()[1:], 7, 1)
    assert x.tolist() == list(range(8))
    column = x.view(4, 2)[:, 1]
    kernels.add_one[1](column, column, 4, 2)
    assert x.tolist() == [0, 2, 2, 4, 4, 6, 6, 8]


def test_an_empty_tensor_is_undefined_until_it_is_written(kernels):
    x, y = ascsim.empty((2, 8), torch.bfloat16), torch.zeros(8, dtype=torch.bfloat16)
    x[1].fill_(3)
    kernels.copy_bytes[1](x[1], y, 16)
    assert y.tolist() == [3] * 8
    with pytest.raises(ascsim.HazardError, match="uninitialised"):
        kernels.copy_bytes[1](x[0], y, 16)


def test_a_tensor_without_memory_is_refused(kernels):
    with pytest.raises(TypeError, match="`from` is on the device 'meta'"):
        kernels.copy_bytes[1](torch.empty(4, device="meta"), torch.empty(4), 4)


def test_an_operator_gives_tensors_for_tensors(project):
    x, y = torch.randn(2, 16, 32, requires_grad=True)
    z = ascsim.operator(project / "math/scaled_add", chip="910b")(x, y.T.contiguous().T, alpha=0.5)
    torch.testing.assert_close(z, 0.5 * x + y)
