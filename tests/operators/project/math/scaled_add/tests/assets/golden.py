__golden__ = {"kernel": {"scaled_add": "scaled_add_golden"}}


def scaled_add_golden(x, y, *, alpha=1.0, **kwargs):
    return x * x.dtype.type(alpha) + y
