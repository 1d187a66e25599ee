"""A report as text for the terminal."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from storyseg.decoding.limits import Length


def render_report(report: dict[str, Any]) -> str:
    """Write a block a corpus, with a measure a line and a system a column."""
    within = f"within {Length(**report['tolerance'])}"
    labels = {
        "precision": f"Precision {within}",
        "recall": f"Recall {within}",
        "f1": f"F1 {within}",
        "f1_within_50": "F1 within 50 words",
        "f1_within_10": "F1 within 10 words",
        "pk": "Pk",
        "window_diff": "WindowDiff",
    }
    blocks = []
    for corpus, group in groupby(report["results"], lambda row: row["corpus"]):
        rows = list(group)
        lines = [["", *(row["system"] for row in rows)]]
        for label, name in {label: name for name, label in labels.items()}.items():
            lines.append([label, *(_figure(row[name], row["intervals"][name]) for row in rows)])
        lines.append(["Calibration error", *(_figure(row["calibration_error"]) for row in rows)])
        lines.append(["Boundaries found", *(str(row["found"]) for row in rows)])
        size = "programmes: {programmes}, words: {words}, boundaries: {boundaries}, form: {form}"
        blocks.append(f"{corpus} ({size.format(**rows[0])})\n{_aligned(lines)}")
        tests = [test for test in report["comparisons"] if test["corpus"] == corpus]
        for (system, against), same in groupby(tests, lambda test: (test["system"], test["against"])):
            lines = [
                [
                    labels[t["measure"]],
                    _figure(t["difference"], t["interval"], "+"),
                    f"p = {t['p_value']:.3f}",
                ]
                for t in same
            ]
            blocks.append(f"{system} less {against}, by a paired bootstrap\n{_aligned(lines)}")
    return "\n".join(
        [*blocks, "Brackets hold 95% intervals. Lower is better for Pk, WindowDiff and calibration.\n"]
    )


def _figure(value: float | None, interval: Sequence[float] | None = None, sign: str = "") -> str:
    if value is None:
        return "-"
    return f"{value:{sign}.3f}" + (f" [{interval[0]:{sign}.3f}, {interval[1]:{sign}.3f}]" if interval else "")


def _aligned(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "".join("  ".join(["", *map(str.ljust, line, widths)]).rstrip() + "\n" for line in lines)
