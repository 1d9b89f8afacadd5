import pytest
import torch


def assert_one_race(findings, *words):
    [finding] = findings()
    assert finding.startswith("error stream-race") and all(word in finding for word in words), finding


@pytest.mark.parametrize("order", ["none", "wait_stream", "event", "synchronize", "item"])
def test_a_second_stream_must_wait(findings, order):
    first, second = torch.npu.current_stream(), torch.npu.Stream()
    x = torch.ones(8, device="npu")
    {"none": lambda: None, "wait_stream": lambda: second.wait_stream(first), "synchronize": first.synchronize,
     "event": lambda: second.wait_event(first.record_event()), "item": x[0].item}[order]()
    with torch.npu.stream(second):
        assert torch.npu.current_stream() == second
        assert (x + 1).tolist() == [2] * 8
    assert torch.npu.current_stream() == torch.npu.default_stream()
    if order == "none":
        assert_one_race(findings, "aten::add at test_streams.py:", "aten::fill_")


def test_streams_may_share_a_tensor_by_columns():
    x = torch.zeros(4, 4).npu()
    for column in range(2):
        with torch.npu.stream(torch.npu.Stream()):
            x[:, column] += 1
    torch.npu.synchronize()
    assert x[3].tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize("records", [False, True])
def test_memory_that_another_stream_uses_needs_record_stream(findings, records):
    x, side = torch.ones(8).npu(), torch.npu.Stream()
    with torch.npu.stream(side):
        x.sum()
    if records:
        x.record_stream(side)
    del x
    torch.empty(8, device="npu")
    if not records:
        assert_one_race(findings, "record_stream")


@pytest.mark.parametrize("waits", [False, True])
def test_a_copy_that_does_not_block(findings, waits):
    on_host = torch.arange(4096.).pin_memory().to("npu", non_blocking=True).to("cpu", non_blocking=True)
    if waits:
        torch.npu.synchronize()
    assert on_host[7].item() == 7
    if not waits:
        assert_one_race(findings, "host code")


def test_a_graph_runs_only_when_it_is_replayed(mine):
    x, total, graph = torch.ones(8).npu(), torch.zeros(8).npu(), torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        y = mine.dense_copy((x * -2).abs()).clone()
        total += y
    assert total.tolist() == [0] * 8
    for value in (3, 4):
        x.fill_(value)
        graph.replay()
    assert (y.tolist(), total.tolist()) == ([8] * 8, [14] * 8)
    with pytest.raises(RuntimeError, match="being captured"), torch.npu.graph(graph):
        x.sum().item()


def test_events_measure_launches(mine):
    start, end = (torch.npu.Event(enable_timing=True) for _ in range(2))
    start.record()
    mine.dense_copy(torch.ones(8).npu())
    end.record()
    end.synchronize()
    assert 0 < start.elapsed_time(end) < 1
