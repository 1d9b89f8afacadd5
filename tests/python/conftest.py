from pathlib import Path

import pytest

import ascsim

pytest_plugins = ["pytester"]


@pytest.fixture(scope="session")
def source():
    return Path(__file__).with_name("kernels.asc")


@pytest.fixture(scope="session")
def kernels(source):
    return ascsim.load(source, chip="910b")


@pytest.fixture(scope="session")
def project():
    return Path(__file__).parents[1] / "operators/project"
