"""Draws a sweep of the neighbourhood size. This needs matplotlib, which is optional."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from recommender.evaluation.figures import FIGURE_NAMES, Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot(rows: Sequence[Row]) -> "Figure":
    """Return nDCG and RMSE against the neighbourhood size, with a row of panels for each split.

    A band is a 95% confidence interval. A method that takes no size is a dashed line.
    """
    from matplotlib.figure import Figure

    sizes = sorted({row.neighbors_used for row in rows if row.neighbors_used})
    if not sizes:
        raise ValueError("There is nothing to plot: no method was given a neighbourhood size.")
    splits = list(dict.fromkeys(row.split for row in rows if row.neighbors_used))
    measures = ["ndcg", "rmse"] if any(row.rmse for row in rows) else ["ndcg"]
    methods = dict.fromkeys(row.method for row in rows)
    colors = {method: f"C{number}" for number, method in enumerate(methods)}
    figure = Figure(figsize=(5 * len(measures), 3.5 * len(splits)), layout="constrained")
    grid = figure.subplots(len(splits), len(measures), squeeze=False)
    for split, panels in zip(splits, grid, strict=True):
        for measure, panel in zip(measures, panels, strict=True):
            for method, color in colors.items():
                own_rows = [row for row in rows if (row.split, row.method) == (split, method)]
                _draw(panel, [row for row in own_rows if getattr(row, measure)], measure, color)
            panel.set(title=split, xlabel="Neighbourhood size", ylabel=FIGURE_NAMES[measure])
            panel.set_xscale("log")
            panel.set_xticks(sizes, list(map(str, sizes)))
            panel.minorticks_off()
            panel.legend()
    return figure


def _draw(panel: "Axes", rows: list[Row], measure: str, color: str) -> None:
    """Draw one method's rows."""
    if not rows:
        return
    label, estimates = rows[0].method, [getattr(row, measure) for row in rows]
    sizes = [row.neighbors_used for row in rows if row.neighbors_used]
    if not sizes:
        panel.axhline(estimates[0].value, color=color, linestyle="--", label=label)
        return
    panel.plot(sizes, [each.value for each in estimates], "o-", color=color, label=label)
    lows, highs = [each.low for each in estimates], [each.high for each in estimates]
    panel.fill_between(sizes, lows, highs, color=color, alpha=0.15, linewidth=0)
