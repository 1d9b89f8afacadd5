import socket

__golden__ = {"kernel": {"probe": "reference"}}


def reference(x, **kwargs):
    if x.size == 384:
        socket.socket().close()
    return [x + 1]
