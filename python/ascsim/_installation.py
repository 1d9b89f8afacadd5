"""Where the simulator is."""

from __future__ import annotations

import os
from pathlib import Path

# A wheel carries an installation in the package. Otherwise the package is in one, or in a build folder, as
# share/ascsim/python-packages/ascsim. That may be a link to the sources, so it is not resolved.
_PACKAGE = Path(__file__).absolute().parent
PREFIX = _PACKAGE / "simulator" if (_PACKAGE / "simulator").is_dir() else _PACKAGE.parent.parent.parent.parent
LIBRARY = PREFIX / "lib/libascsim.so"
COMMAND = PREFIX / "bin/ascsim" if (PREFIX / "bin/ascsim").exists() else PREFIX / "ascsim"


def has_toolkit() -> bool:
    """Whether the environment is that of this installation's `ascsim env`."""
    return os.path.realpath(os.environ.get("ASCEND_HOME_PATH", "/")).startswith(f"{PREFIX.resolve()}/")
