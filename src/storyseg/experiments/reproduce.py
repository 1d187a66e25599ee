"""`storyseg reproduce`: the papers' tables and figures on any corpus."""

import json
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import in_sentences
from storyseg.errors import InputError, ModelError
from storyseg.evaluation.metrics import estimate, paired_test
from storyseg.experiments import figures
from storyseg.experiments.lab import Lab, Trial
from storyseg.experiments.plan import read_plan
from storyseg.experiments.tables import YU_REPRESENTATIONS, Row, Table, Yu, tsunoo_tables
from storyseg.models.memory import remembering
from storyseg.outputs import write_atomic
from storyseg.weights.folder import ModelFolder

LEGEND = """\
F1 counts a boundary within 50 words, and F1@10 within 10. `p` is for the difference in F1 from the
row marked "base", by a paired bootstrap over programmes. The papers' figures are on TDT.
Evenly spaced cuts take the best spacing for each test corpus.
"""


@remembering()
def reproduce(config: str | PathLike[str], output_dir: str | PathLike[str], device: str = "cpu") -> str:
    """Write `tables.md`, `tables.json` and the figures, and return the tables as Markdown.

    The same call goes on after an interruption, and trains only what a changed config has changed.
    """
    plan, folder = read_plan(Path(config)), Path(output_dir)
    # Hours of training must not end on a bad line of a test corpus, or on a bad setting.
    heard = {path for path in dict.fromkeys(plan.paths) if any(p.recording for p in load_corpus(path))}
    lab = Lab(folder, plan.seed, device)
    try:
        yu = Yu(plan) if "yu" in plan.papers else None
        tables = yu.tables() if yu else []
        if "tsunoo" in plan.papers:
            tables += tsunoo_tables(plan, with_sound=bool(heard & set(plan.corpora)))
        for row in (row for table in tables for row in table.rows):
            for system in (row.system, *row.rivals):
                lab.check(system)
    except ModelError as error:
        raise InputError(f"{config}: {error}") from error
    results = {table.title: [_measure(lab, table, row) for row in table.rows] for table in tables}
    text = "\n".join([LEGEND, *(_markdown(title, rows) for title, rows in results.items() if rows)])
    write_atomic(folder / "tables.json", json.dumps(results, indent=1, ensure_ascii=False) + "\n")
    write_atomic(folder / "tables.md", text)
    if yu:
        tested = (in_sentences(each) for path in plan.test.values() for each in Trial(path).programmes())
        programme = max(tested, key=figures.stories_shown)
        dnn, unigrams = (ModelFolder.open(lab.model(system)) for system in (yu.dnn, yu.unigrams))
        tilings = {
            name: ModelFolder.open(lab.model(yu.over("texttiling", kind)))
            for name, kind, *_ in YU_REPRESENTATIONS
        }
        figures.draw_posteriors(dnn, unigrams, programme, folder / "yu-figure-2.png")
        figures.draw_cluster_words(unigrams, folder / "yu-figure-3.png")
        figures.draw_dot_plots(tilings, programme, folder / "yu-figure-4.png")
    return text


def _measure(lab: Lab, table: Table, row: Row) -> dict[str, Any]:
    system = max(row.rivals, key=lab.dev_f1) if row.rivals else row.system
    ours, theirs = system.resolved(), row.system.resolved()
    changed = ", ".join(f"{key} {value}" for key, value in ours.items() if value != theirs[key])
    is_base = (system.method, ours) == (row.against.method, row.against.resolved())
    tests = {}
    for name, trial in table.trials.items():
        scores = lab.scores(system, trial)
        near, exact = ([pair[side].f1_ratio for pair in scores] for side in (0, 1))
        base, f1 = [matches.f1_ratio for matches, _ in lab.scores(row.against, trial)], estimate(near)
        tests[name] = {
            "f1": f1.value,
            "interval": [f1.low, f1.high],
            "f1_within_10": estimate(exact).value,
            "p_value": None if is_base else paired_test(base, near).p_value,
        }
    return {
        "system": f"{row.label} ({changed})" if changed else row.label,
        "model": lab.model(system).name if system.corpora else None,
        "paper": row.paper,
        "tests": tests,
    }


def _markdown(title: str, rows: Sequence[dict[str, Any]]) -> str:
    def figure(value: float | None, otherwise: str = "") -> str:
        return otherwise if value is None else f"{value:.3f}".removeprefix("0")

    head = ["", "paper (TDT)"]
    for name in rows[0]["tests"]:
        head += [" ".join(name.replace("|", "\\|").split()) + " F1", "F1@10", "p"]
    lines = [head, ["---"] * len(head)]
    for row in rows:
        lines.append([row["system"], figure(row["paper"])])
        for test in row["tests"].values():
            lines[-1] += [figure(test["f1"]), figure(test["f1_within_10"]), figure(test["p_value"], "base")]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
