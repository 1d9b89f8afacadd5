"""The error of each row against its measured duration, as SVG."""

from html import escape
from math import ceil, floor, log10, log2

from rows import DURATION
from scores import Result

_WIDTH, _HEIGHT = 860, 440
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 840, 40, 390
_BAND = 0.15
_COLOURS = {"tensor": "#0072b2", "register": "#d55e00", "scalar": "#cc79a7", "simt": "#009e73", "cube": "#b8860b"}


def _text(x: float, y: float, words: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{more}>{escape(words)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="#ccc"/>'


def _dot(x: float, y: float, colour: str, set_aside: bool, title: str) -> str:
    look = f'r="5" fill="{colour}" stroke="#000"' if set_aside else f'r="3.5" fill="none" stroke="{colour}"'
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" {look}><title>{escape(title)}</title></circle>'


def _legend() -> list[str]:
    entries = [(style, colour, False) for style, colour in _COLOURS.items()]
    entries += [("fitted", "#777", False), ("set aside", "#777", True)]
    parts = []
    for index, (name, colour, set_aside) in enumerate(entries):
        x = _LEFT + 10 + 85 * index
        parts += [_dot(x, 20, colour, set_aside, name), _text(x + 10, 24, name, "start")]
    return [*parts, _text(_RIGHT, 24, f"shaded: within {_BAND:.0%}", "end")]


def error_plot(results: list[Result]) -> str:
    decades = [log10(result.row.measured[DURATION]) for result in results]
    first, last = floor(min(decades)), floor(max(decades)) + 1
    octaves = [log2(1 + result.error()) for result in results]
    lowest, highest = floor(min(-1, *octaves)), ceil(max(1, *octaves))

    def x_of(decade: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (decade - first) / (last - first)

    def y_of(ratio: float) -> float:
        return _TOP + (_BOTTOM - _TOP) * (highest - log2(ratio)) / (highest - lowest)

    top, bottom, middle = y_of(1 + _BAND), y_of(1 - _BAND), (_TOP + _BOTTOM) / 2
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif" '
        f'font-size="13"><rect width="{_WIDTH}" height="{_HEIGHT}" fill="#fff"/>',
        f'<rect x="{_LEFT}" y="{top:.1f}" width="{_RIGHT - _LEFT}" height="{bottom - top:.1f}" fill="#eee"/>',
        _text((_LEFT + _RIGHT) / 2, _HEIGHT - 10, "measured duration"),
        _text(18, middle, "predicted / measured", more=f' transform="rotate(-90 18 {middle:.1f})"'),
        *_legend(),
    ]
    for decade in range(first, last + 1):
        label = f"{10 ** (decade % 3)} {('ns', 'us', 'ms', 's')[decade // 3 + 1]}"
        parts += [_line(x_of(decade), _TOP, x_of(decade), _BOTTOM), _text(x_of(decade), _BOTTOM + 18, label)]
    for ratio in (2.0**octave for octave in range(lowest, highest + 1)):
        y = y_of(ratio)
        parts += [_line(_LEFT, y, _RIGHT, y), _text(_LEFT - 8, y + 4, f"{ratio:g}", "end")]
    for result, position in zip(results, decades):
        row, title = result.row, f"{result.row.id}: {result.error():+.1%}"
        parts.append(_dot(x_of(position), y_of(1 + result.error()), _COLOURS[row.style], row.set_aside, title))
    return "\n".join([*parts, "</svg>\n"])
