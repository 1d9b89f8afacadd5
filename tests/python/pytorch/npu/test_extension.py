"""What a kernel sees of tensors."""

import pytest
import torch
import torch_npu


def empty(size):
    return torch.empty(size, dtype=torch.uint8, device="npu")


def ones(size):
    return torch.ones(size, dtype=torch.uint8, device="npu")


def test_a_temporary_outlives_its_tensor(mine):
    x = torch.randn(4, 8)
    assert torch.equal(mine.dense_copy(x.npu().T).cpu(), x.T)


@pytest.mark.parametrize("call, expected", [
    (lambda mine: mine.copy(ones(64), empty(64), 64, 64, False), "error pipe-race"),
    (lambda mine: mine.copy(ones(64), empty(63), 64, 64), "1 bytes past the end of `to`"),
    (lambda mine: mine.copy(ones(64).cpu(), ones(64), 64, 64), "a pointer that is not to device memory"),
    (lambda mine: [mine.copy(empty(64), y := empty(64), 64, 64), y.cpu()], "error uninitialised"),
    (lambda mine: [mine.copy(ones(32), y := empty(64), 32, 64), y + 1], "error uninitialised"),
    (lambda mine: [mine.copy(ones(64), y := empty(64), 0, 0), y.sum()], "the launches write no byte of it"),
    (lambda mine: mine.first_on_host(torch.ones(4).npu()), "error out-of-bounds: host code reads"),
])
def test_a_fault_is_found(mine, findings, call, expected):
    call(mine)
    assert expected in findings()[0]


def test_a_launch_is_on_the_current_stream(mine, findings):
    x = ones(64)
    with torch.npu.stream(torch.npu.Stream()):
        mine.dense_copy(x)
    assert "stream-race: the launch of copy_bytes may read" in findings()[0]


def test_a_kernel_sees_nz_blocks(mine):
    x, stored = torch.arange(20 * 40).view(20, 40).half(), torch.empty(3, 2, 16, 16, dtype=torch.half, device="npu")
    mine.copy(torch_npu.npu_format_cast(x.npu(), 29), stored, stored.nbytes, stored.nbytes)
    assert mine.nz_sizes(x.npu()) == [3, 2, 16, 16]
    assert [stored[2, 1, 3, 5].item(), stored[2, 1, 4, 5].item()] == [x[19, 37].item(), 0]
