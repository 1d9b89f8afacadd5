"""These tests run after `ascsim env`, from test_torch_npu.py, and read their findings themselves."""

import os

import pytest
import torch

from ascsim._installation import LIBRARY
from ascsim._library import Library


@pytest.fixture(scope="session")
def library():
    library = Library(str(LIBRARY))
    library.configure({"quiet": True})
    return library


@pytest.fixture(autouse=True)
def findings(library):
    """Gives the new ones. A test must leave none."""
    def take():
        return [f"{each['severity']} {each['code']}: {each['message']}" for each in library.take_report()["findings"]]

    yield take
    torch.npu.synchronize()
    torch.npu.empty_cache()
    assert take() == []


@pytest.fixture(scope="session")
def mine():
    torch.ops.load_library(os.environ["EXTENSION"])
    return torch.ops.mine
