"""Charts as static/js/figure.js draws them: Plotly's own traces and layout.

A string that starts with `--` is a colour token. On a `date` axis, values are milliseconds since the epoch.
"""

import html
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

Figure = dict[str, Any]
Trace = dict[str, Any]


def text(words: object) -> str:
    """Plotly reads a little HTML, and `%{}` in templates."""
    return html.escape(str(words), quote=False).replace("%{", "% {")


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


def figure(traces: Iterable[Trace], x: dict[str, Any], y: dict[str, Any], **layout: Any) -> Figure:
    return {"traces": list(traces), "layout": {"xaxis": x, "yaxis": y, **layout}}


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {"title": {"text": title}, **more}


def time_axis(**more: Any) -> dict[str, Any]:
    return {"type": "date", "showgrid": False, **more}


def line(
    name: str, x: Sequence[Any], y: Sequence[float | None], colour: str, unit: str = "", **style: Any
) -> Trace:
    return {
        "name": text(name),
        "x": list(x),
        "y": list(y),
        "mode": "lines+markers" if len(x) <= 12 else "lines",
        "line": {"color": f"--{colour}", "width": 1.6, **style},
        "hovertemplate": f"%{{x}}<br>%{{y:,.4~g}} {unit}<extra>{text(name)}</extra>",
    }


def bars(
    name: str,
    labels: Sequence[object],
    values: Sequence[float | None],
    colour: str | list[str],
    unit: str = "",
    *,
    across: bool = False,
) -> Trace:
    names, amount = [each if isinstance(each, int | float) else text(each) for each in labels], "yx"[across]
    return {
        "type": "bar",
        "name": text(name),
        "orientation": "vh"[across],
        "xy"[across]: names,
        amount: list(values),
        "marker": {"color": f"--{colour}" if isinstance(colour, str) else [f"--{each}" for each in colour]},
        "hovertemplate": f"%{{{'xy'[across]}}}: %{{{amount}:,.4~g}} {unit}<extra>{text(name)}</extra>",
    }


def rule(axis_name: str, at: float, label: str = "", colour: str = "muted") -> dict[str, Any]:
    """A dashed line across the chart, for `shapes`."""
    other = "y" if axis_name == "x" else "x"
    return {
        "type": "line",
        **{f"{axis_name}0": at, f"{axis_name}1": at, f"{other}0": 0, f"{other}1": 1, f"{other}ref": "paper"},
        "line": {"color": f"--{colour}", "width": 1.2, "dash": "dash"},
        "label": {
            "text": text(label),
            "textposition": "end" if axis_name == "x" else "start",
            "textangle": 0,
            "xanchor": "left",
            "yanchor": "top" if axis_name == "x" else "bottom",
            "font": {"size": 11, "color": f"--{colour}"},
        },
    }


def with_intervals(trace: Trace, intervals: Sequence[tuple[float, float, float] | None]) -> Trace:
    """Each is a value with its low and high ends."""
    below, above = ([each and abs(each[end] - each[0]) for each in intervals] for end in (1, 2))
    whiskers = {"array": above, "arrayminus": below, "color": "--text", "thickness": 1, "width": 3}
    return trace | {"error_x" if trace.get("orientation") == "h" else "error_y": whiskers}
