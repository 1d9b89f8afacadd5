import numpy as np

__golden__ = {"kernel": {"tally": "tally_golden"}}


def tally_golden(parts, total, bias=None, **kwargs):
    values = np.concatenate(parts)
    total = total + values.sum() + (0 if bias is None else bias)
    return total.astype(np.int32), np.array([3 * len(parts)], np.int32), values[values > 0]
