"""Ordinary operators give what they give on the CPU."""

import copy
import io

import pytest
import torch
import torch.nn.functional as F

import ascsim


def in_place(change):
    def run(x):
        change(x)
        return x
    return run


CALLS = {
    "arithmetic": lambda x: (x * 2 + x.T.contiguous().T - 1).abs().sqrt(),
    "numbers": lambda x: [(n := (x * 99).int()) % 7, n % 2.5, 5 % x, n & 3, n << 2, n // 4, x.half().fmod(0.1), 2 ** x,
                          n / 3, n > 0.5, x.clone().copy_(0.1), x.clamp(0, 0.5), torch.where(x > 0, x, 1), x.xlogy(2)],
    "casts": lambda x: (x * 9).to(torch.int8).bfloat16(),
    "reductions": lambda x: [x.sum(), x.max(dim=1), x.argmin(), x.sum().item(), torch.equal(x, x), x.tolist()],
    "lists": lambda x: torch.cat([x, x[1:], x[:0]]).split(3),
    "products": lambda x: [torch.bmm(x.expand(2, 4, 6), x.T.expand(2, 6, 4)), x @ x[0]],
    "indices": lambda x: [x[torch.tensor([2, 0])], x[x > 0], x.nonzero(), x[:, torch.tensor([1], device=x.device)]],
    "views": lambda x: [x.unfold(1, 3, 2) + 0, x.view(torch.int32), x.diagonal(), x.reshape(2, -1)[:, ::5]],
    "complex": lambda x: (z := torch.view_as_complex(x.view(4, 3, 2))).conj().T @ z + z[:3].conj(),
    "column": in_place(lambda x: x[:, 2].mul_(3)),
    "assignments": in_place(lambda x: [x.__setitem__((1, slice(1, 3)), 7), x.__setitem__(x < 0, 2), x[3].zero_()]),
    "out": in_place(lambda x: torch.neg(x.T.clone(), out=x.T)),
    "resized out": lambda x: torch.sort(x, out=(x.new_empty(0), x.new_empty(0, dtype=torch.int64))),
    "resize": lambda x: x.resize_(40)[:24],
    "factories": lambda x: [torch.arange(5, device=x.device), torch.eye(2, device=x.device), x.new_full((2,), 3),
                            torch.tensor([1.5], device=x.device), torch.tril_indices(2, 2, device=x.device)],
    "layers": lambda x: [F.layer_norm(x, [6]), F.conv1d(x[None], x[:, :2].expand(3, 4, 2)), F.softmax(x, 1)],
    "statistics": in_place(lambda x: F.batch_norm(x[:2].clone(), x[2], x[3], training=True)),
    "gradient": lambda x: torch.autograd.grad((x.requires_grad_() ** 3).sum(), x),
    "deep copy": copy.deepcopy,
}


@pytest.mark.parametrize("name", CALLS)
def test_as_on_the_cpu(name):
    x = torch.randn(4, 6)
    torch.testing.assert_close(CALLS[name](x.npu()), CALLS[name](x.clone()), check_device=False)


@pytest.mark.parametrize("dtype", [torch.half, torch.bfloat16])
def test_products_are_summed_in_rising_order(dtype):
    a, b = torch.randn(2, 19, 600).to(dtype), torch.randn(2, 35, 600).to(dtype).mT
    expected = sum(a[:, :, k, None].float() * b[:, None, k].float() for k in range(600)).to(dtype)
    assert torch.equal((a.npu() @ b.npu()).cpu(), expected)
    assert torch.equal((a[1].npu() @ b[1].npu()).cpu(), expected[1])


def test_a_large_transposition():
    x = torch.randn(128, 96)
    assert torch.equal(x.npu().T.contiguous().cpu(), x.T)
    assert torch.equal(x.T.npu()[::2].cpu(), x.T[::2])


def test_devices():
    with torch.npu.device(3):
        x = torch.ones(2, device="npu")
    assert (str((x + 1).device), x.is_npu, torch.npu.current_device()) == ("npu:3", True, 0)
    assert torch.nn.Linear(2, 2).npu()(x.npu(0)).device == torch.device("npu:0")
    assert torch.npu.get_device_properties().vector_core_num == 48
    with pytest.raises(ValueError, match="no device npu:8"):
        torch.npu.set_device("npu:8")


def test_saving():
    file = io.BytesIO()
    torch.save(torch.arange(4).npu(), file)
    loaded = torch.load(io.BytesIO(file.getvalue()))
    assert (loaded.is_npu, loaded.tolist()) == (True, [0, 1, 2, 3])


def test_random_numbers_have_their_own_generator():
    torch.manual_seed(3)
    first, on_cpu = torch.randn(4, device="npu"), torch.randn(4)
    torch.manual_seed(3)
    assert torch.equal(torch.randn(4), on_cpu) and torch.equal(torch.randn(4, device="npu"), first)
    assert sorted(torch.randperm(4, device="npu").tolist()) == [0, 1, 2, 3]


def test_memory_is_counted():
    before = torch.npu.memory_allocated()
    torch.npu.reset_peak_memory_stats()
    torch.empty(1000, device="npu")
    assert (torch.npu.memory_allocated(), torch.npu.max_memory_allocated()) == (before, before + 4000)


def test_empty_is_undefined_but_for_what_is_written(findings):
    x = torch.empty(4, 4, device="npu")
    x[:, 1] = 1
    x[torch.tensor([2])] = float("nan")
    y = x.T.clone()
    assert y[1, :2].tolist() == [1, 1] and y[:, 2].isnan().all() and x[torch.tensor([2, 2])].isnan().all()
    assert findings() == []
    for read in (lambda: x[0].cpu(), lambda: y[0] + 1, lambda: x[torch.tensor([3])]):
        read()
        [finding] = findings()
        assert finding.startswith("warning uninitialised") and "test_operators.py:" in finding


def test_findings_on_two_lines_of_python_are_two(findings):
    x = torch.empty(4, device="npu")
    x.cpu()
    x.cpu()
    assert len(findings()) == 2


def test_nz_keeps_the_values():
    import torch_npu
    x = torch.randn(2, 20, 40).half()
    nz = torch_npu.npu_format_cast(x.npu(), 29)
    nz[1, 3] *= 2
    x[1, 3] *= 2
    assert torch_npu.get_npu_format(nz) == 29 and torch.equal(nz.cpu(), x) and torch.equal(nz[1].T.cpu(), x[1].T)
    plain = torch_npu.npu_format_cast(nz, torch_npu.Format.ND)
    assert torch_npu.get_npu_format(plain) == 2 and torch.equal(plain.cpu(), x)


def test_what_is_the_vendors_is_named():
    import torch_npu
    for call, name in [(lambda: torch_npu.npu_swiglu(1), "torch_npu.npu_swiglu"), (lambda: torch.npu.amp, "npu.amp"),
                       (lambda: torch.ops.npu.npu_rms_norm(), "npu_rms_norm")]:
        with pytest.raises(ascsim.NotModelled, match=name):
            call()


def test_the_vendors_test_case():
    from torch_npu.testing.testcase import TestCase
    case, x = TestCase(), torch.ones(8)
    case.assertRtolEqual(x.npu(), x + 5e-5)
    case.assertEqual([x, 2], [x + 5e-6, 2])
    for wrong in (x + 2e-4, x.half(), x * float("nan")):
        with pytest.raises(AssertionError):
            case.assertRtolEqual(x, wrong)
    with pytest.raises(AssertionError):
        case.assertEqual(x, x + 2e-5)
