__golden__ = {"kernel": {"probe": "reference"}}


def reference(x, **kwargs):
    return [x + 1]
