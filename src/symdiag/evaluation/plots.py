"""A comparison as pictures: a dot for each score, on a line that is its interval."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from symdiag.evaluation.bootstrap import CONFIDENCE, Estimate
from symdiag.evaluation.comparison import Comparison, Entrant
from symdiag.evaluation.metrics import HEADLINES, METRICS
from symdiag.extras import require
from symdiag.report.wording import counted, inert

MAX_SETS = 24
"""The largest sets get a row of panels each. More would make a picture that nobody reads."""

_FIRST, _OTHER, _BLIND, _INK, _GRID = "#0072b2", "#3d4450", "#9aa1ab", "#1f2329", "#e6e8eb"
_LABEL_CHARACTERS = 44
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,  # The names of sets and models are not formulas.
    "text.color": _INK,
    "xtick.color": _BLIND,
    "xtick.labelcolor": _OTHER,
    "ytick.left": False,
    "axes.edgecolor": _BLIND,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 9.5,
}

Panels = Mapping[str, Mapping[str, Estimate | None]]
"""By verifier, and then by metric."""


def check_plots() -> None:
    """Raises `InputError` if the extra is missing."""
    require("matplotlib", extra="plots")


def draw(comparison: Comparison, folder: Path) -> list[Path]:
    """Write the pictures, and return their paths. Raises `OSError`."""
    entrants, overall = comparison.entrants, comparison.overall
    scores = {f"All {counted(len(comparison.chains), 'chain')}": {name: each.scores for name, each in overall.items()}}
    gaps = {f"{entrants[0].name} minus each of the others": {name: each.differences for name, each in overall.items()}}
    sizes = {name: sum(each.set == name for each in comparison.chains) for name in comparison.sets}
    largest = sorted(sizes, key=lambda name: -sizes[name])[:MAX_SETS]
    sets = {
        f"{name}, {counted(sizes[name], 'chain')}": {verifier: each.scores for verifier, each in standings.items()}
        for name, standings in comparison.sets.items()
        if name in largest
    }
    paths = [folder / name for name in ("scores.png", "differences.png", "sets.png")]
    with require("matplotlib", extra="plots").rc_context(_STYLE):
        _picture(paths[0], scores, entrants, signed=False)
        _picture(paths[1], gaps, entrants[1:], signed=True)
        _picture(paths[2], sets, entrants, signed=False)
    return paths


def _picture(path: Path, rows: Mapping[str, Panels], entrants: Sequence[Entrant], *, signed: bool) -> None:
    height = len(rows) * (1.1 + 0.26 * len(entrants)) + 0.3
    figure = require("matplotlib.figure", extra="plots").Figure(figsize=(12, height), layout="constrained")
    figure.get_layout_engine().set(w_pad=0.14, h_pad=0.06)
    for (title, panels), (strip,) in zip(rows.items(), figure.subfigures(len(rows), squeeze=False), strict=True):
        strip.suptitle(_short(title, 3 * _LABEL_CHARACTERS), x=0.012, ha="left", fontsize=11, fontweight="bold")
        for key, axes in zip(HEADLINES, strip.subplots(1, len(HEADLINES), sharex=True, sharey=True), strict=True):
            axes.set_title(METRICS[key].title, loc="left")
            _panel(axes, [panels[each.name][key] for each in entrants], entrants, signed=signed)
    unit = "Percentage points" if signed else "Percent"
    figure.supxlabel(f"{unit}, with {CONFIDENCE:.0%} bootstrap intervals", fontsize=8.5, color=_OTHER)
    figure.savefig(path, dpi=150)


def _panel(axes: Any, scores: Sequence[Estimate | None], entrants: Sequence[Entrant], *, signed: bool) -> None:
    axes.set_yticks(range(len(entrants)), [_short(each.label, _LABEL_CHARACTERS) for each in entrants])
    axes.set(ylim=(len(entrants) - 0.4, -0.6), axisbelow=True)
    axes.grid(axis="x", color=_GRID)
    if signed:
        axes.axvline(0, color=_BLIND, linewidth=1, zorder=1)
        axes.locator_params(axis="x", nbins=4, steps=[1, 2.5, 5, 10])
    else:
        axes.set(xlim=(-4, 104), xticks=range(0, 101, 25))
    for row, (score, entrant) in enumerate(zip(scores, entrants, strict=True)):
        colour = _BLIND if entrant.remark == "blind" else _FIRST if row == 0 and not signed else _OTHER
        if score:
            axes.plot([score.low, score.high], [row, row], color=colour, linewidth=1.6, solid_capstyle="butt")
            axes.plot(score.value, row, "o", color=colour, markersize=5)
        figure = "–" if score is None else f"{score.value:{'+' if signed else ''}.1f}".replace("-", "−")
        place = {"xy": (1, row), "xycoords": axes.get_yaxis_transform(), "xytext": (38 if signed else 30, 0)}
        axes.annotate(figure, textcoords="offset points", ha="right", va="center_baseline", fontsize=8.5, **place)


def _short(text: str, limit: int) -> str:
    text = inert(text)
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
