import importlib

import pytest

import ascsim

USER = """
import heavy.parts.deep
from heavy import Base, decorate, make_logger, settings
from heavy.types import Config

logger = make_logger(__name__)
options = [option for option in heavy.parts.deep.OPTIONS]
mode = "fast" if settings.FAST else "plain"
width = settings.WIDTH


class Derived(Base):
    config: Config[int] | None = None


@decorate
def twice(x):
    return 2 * x


@decorate(level=2)
def thrice(x):
    return 3 * x
"""


@pytest.fixture
def user(pytester):
    pytester.makepyfile(user=USER)
    pytester.syspathinsert()
    ascsim.stand_in("heavy")
    ascsim.stand_in("heavy.settings", WIDTH=7)
    return importlib.import_module("user")


def test_the_import_succeeds_and_its_own_code_works(user):
    assert (user.twice(2), user.thrice(2), user.mode, user.width, user.options) == (4, 6, "plain", 7, [])


@pytest.mark.parametrize("use, name", [("logger.info('x')", r"heavy.make_logger\(\).info"), ("Derived()", "heavy.Base"),
                                       ("settings.FAST or 1", "heavy.settings.FAST"), ("Config == 3", "Config")])
def test_a_later_use_is_not_modelled(user, use, name):
    with pytest.raises(ascsim.NotModelled, match=name):
        eval(use, vars(user))


def test_it_is_too_late_for_a_module_that_has_been_imported():
    with pytest.raises(ValueError, match="`pytest` has been imported already"):
        ascsim.stand_in("pytest")
