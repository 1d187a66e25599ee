"""`storyseg reproduce`: the papers' tables and figures on any corpus."""

import json
import tomllib
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import in_sentences
from storyseg.errors import InputError, ModelError
from storyseg.evaluation.metrics import estimate, paired_test
from storyseg.files import read_text
from storyseg.outputs import Outputs
from storyseg.papers.common import cached, caching
from storyseg.papers.experiments import figures
from storyseg.papers.experiments.runner import Runner
from storyseg.papers.experiments.tables import YU_REPRESENTATIONS, Plan, Row, Table, Yu, tsunoo_tables
from storyseg.training.job import settings_from

TABLES, FIGURES = ("tables.md", "tables.json"), ("yu-figure-2.png", "yu-figure-3.png", "yu-figure-4.png")
LEGEND = """\
F1 counts a boundary within 50 words, and F1@10 within 10. `p` is for the difference in F1 from the
row marked "base", by a paired bootstrap over programmes. The papers' figures are on TDT.
Evenly spaced cuts take the best spacing for each test corpus.
"""


@caching()
def reproduce(
    config: str | PathLike[str], output_dir: str | PathLike[str], device: str = "cpu", *, force: bool = False
) -> str:
    """Write `tables.md`, `tables.json` and the figures, and return the tables as Markdown.

    The same call goes on after an interruption, and trains only what a changed config has changed.

    Args:
        config: A TOML file that names the corpora.
        output_dir: For the tables, the figures and the trained models.
        device: `cpu` or `cuda`.
        force: Replace tables and figures that storyseg did not write, or that have been changed.
    """
    # Hours of training must not end on a file in the way, a bad line of a test corpus or a bad setting.
    try:
        plan, folder = settings_from(Plan, tomllib.loads(read_text(Path(config)))), Path(output_dir)
        outputs, runner = Outputs([config, *plan.paths], force), Runner(folder, plan.seed, device)
        yu = Yu(plan) if "yu" in plan.papers else None
        for name in TABLES + (FIGURES if yu else ()):
            outputs.check(folder / name)
        heard = {path for path in dict.fromkeys(plan.paths) if any(each.media for each in load_corpus(path))}
        tables = yu.tables() if yu else []
        if "tsunoo" in plan.papers:
            tables += tsunoo_tables(plan, with_sound=bool(heard & set(plan.corpora)))
        for row in (row for table in tables for row in table.rows):
            for system in (row.system, *row.rivals):
                runner.check(system)
    except (tomllib.TOMLDecodeError, ModelError) as error:
        raise InputError(f"{config}: {error}") from error
    results = {table.title: [_measure(runner, table, row) for row in table.rows] for table in tables}
    text = "\n".join([LEGEND, *(_markdown(title, rows) for title, rows in results.items() if rows)])
    outputs.write(folder / "tables.json", json.dumps(results, indent=1, ensure_ascii=False) + "\n")
    outputs.write(folder / "tables.md", text)
    if yu:
        for name, figure in zip(FIGURES, _draw(runner, yu), strict=True):
            with outputs.writing(folder / name) as scratch:
                figure.savefig(scratch, format="png", dpi=90)
    return text


def _draw(runner: Runner, yu: Yu) -> list[figures.Figure]:
    tested = (in_sentences(each) for path in yu.plan.test.values() for each in cached(load_corpus, path))
    programme = max(tested, key=figures.stories_shown)
    dnn, unigrams = runner.model(yu.dnn), runner.model(yu.unigrams)
    tilings = {name: runner.model(yu.over("texttiling", kind)) for name, kind, *_ in YU_REPRESENTATIONS}
    return [
        figures.draw_posteriors(dnn, unigrams, programme),
        figures.draw_cluster_words(unigrams),
        figures.draw_dot_plots(tilings, programme),
    ]


def _measure(runner: Runner, table: Table, row: Row) -> dict[str, Any]:
    system = max(row.rivals, key=lambda rival: runner.model(rival).settings["dev_f1"], default=row.system)
    ours, theirs = system.resolved(), row.system.resolved()
    changed = ", ".join(f"{key} {value}" for key, value in ours.items() if value != theirs[key])
    is_base = (system.method, ours) == (row.against.method, row.against.resolved())
    tests = {}
    for name, corpus in table.tests.items():
        scores = runner.scores(system, corpus, table.form)
        near, exact = ([pair[side].f1_ratio for pair in scores] for side in (0, 1))
        base = [matches.f1_ratio for matches, _ in runner.scores(row.against, corpus, table.form)]
        f1 = estimate(near)
        tests[name] = {
            "f1": f1.value,
            "interval": [f1.low, f1.high],
            "f1_within_10": estimate(exact).value,
            "p_value": None if is_base else paired_test(base, near).p_value,
        }
    return {
        "system": f"{row.label} ({changed})" if changed else row.label,
        "model": runner.model(system).path.name if system.corpora else None,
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
