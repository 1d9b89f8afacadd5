# What the PyTorch tests run in; `./dev pytorch` creates it. Debian's PyTorch is too old.
channels: [conda-forge]
dependencies: [python=3.11, pytorch-cpu=2.10, numpy, ml_dtypes, pytest, pytest-xdist, pip, mypy]
