"""`storyseg evaluate`: several systems on several corpora, with intervals and paired tests."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from storyseg.corpus.load import (
    AnyPath,
    Paths,
    as_paths,
    corpus_files,
    files_under,
    is_json_lines,
    load_corpus,
)
from storyseg.decoding.decode import Scorer
from storyseg.decoding.limits import Length
from storyseg.errors import InputError, LimitError, OutputError
from storyseg.evaluation.evaluate import TOLERANCE, Score, score_model, score_stories
from storyseg.evaluation.forms import FORMS, Form, as_file, require_times
from storyseg.evaluation.metrics import estimate, paired_test
from storyseg.llm.settings import LlmSettings
from storyseg.models.registry import FOLDERLESS, model_path
from storyseg.outputs import Origin, Outputs
from storyseg.progress import progress
from storyseg.readers.stories import read_stories
from storyseg.segmenter import Segmenter
from storyseg.story import Result
from storyseg.writers.formats import FORMATS
from storyseg.writers.spelling import listed

COMPARED = ("f1", "f1_within_10", "pk", "window_diff")

_ORIGIN = Origin(recipe="evaluate")
_UNSAFE = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.')
_SUFFIXES = [".json", *(suffix for f in FORMATS.values() for suffix in f.suffixes)]


def evaluate(
    corpora: Paths,
    models: AnyPath | Scorer | Sequence[AnyPath | Scorer] = (),
    *,
    predictions: Paths = (),
    tolerance: str | Length = TOLERANCE,
    form: str | None = None,
    min_length: str | Length | None = None,
    max_length: str | Length | None = None,
    detail: float = 1.0,
    llm: LlmSettings | None = None,
    output: AnyPath | None = None,
    format: str | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Score each system on each corpus, and test every system after the first against the first.

    Args:
        corpora: One or more paths that `load_corpus` reads. Each is reported on its own.
        models: Names, folders or what `load_model` returned. Without any or `predictions`, `base` is scored.
        predictions: Folders of another system's stories, with a JSON result or chapter file per programme.
        tolerance: How far off a boundary may be, in words (`50w`) or in time (`15s`).
        form: How a programme is put to the models: `flat`, `lines`, `bare`, `timed` or `given`. By default
            it is `given`, but `flat` for JSON lines unless that would lose a recording or needed times.
        min_length: The shortest story that a model may make, as in `Segmenter`.
        max_length: The longest such story.
        detail: Have each model make this many times as many stories.
        llm: The endpoint of the model `llm`.
        output: A file to write the report to as well.
        format: That of `output`: `table` or `json`. By default it is `json` if the name ends so.
        force: Replace an `output` that storyseg did not write, or that has been changed since.

    Returns:
        The `tolerance`, a row of `results` per corpus and system, and the `comparisons`, ready for JSON.
    """
    allowed = Length.parse(f"{tolerance}w" if str(tolerance).isdecimal() else tolerance)
    if allowed.unit == "characters":
        raise LimitError("a tolerance is in words or in time, as in 50w or 15s")
    if format not in (None, "table", "json"):
        raise OutputError(f"{format!r} is not a format of a report: choose table or json")
    paths, folders = as_paths(corpora), as_paths(predictions)
    named = [models] if isinstance(models, str) or not isinstance(models, Sequence) else models
    segmenters = [
        Segmenter(model, titles="none", min_length=min_length, max_length=max_length, detail=detail, llm=llm)
        for model in named or ["base"] * (not folders)
    ]
    names = [segmenter.scorer.name for segmenter in segmenters] + list(map(str, folders))
    loaded = [_load(path, form, allowed) for path in paths]
    everything = [reference for references, _ in loaded for reference in references]
    answers = [_prediction_files(folder, everything) for folder in folders]
    if output:
        trained = [model_path(m) for m in named if isinstance(m, str | PathLike) and m not in FOLDERLESS]
        outputs = _outputs([*paths, *folders, *trained], everything, force)
        outputs.check(Path(output))
    report: dict[str, Any] = {"tolerance": asdict(allowed), "results": [], "comparisons": []}
    with progress("Scoring", len(everything)) as advance:
        for path, (references, chosen) in zip(paths, loaded, strict=True):
            rows = []
            for reference in references:
                theirs = [listed(read_stories(files[reference.id])) for files in answers]
                rows.append(
                    [score_model(segmenter, [reference], chosen, allowed)[0] for segmenter in segmenters]
                    + [score_stories(reference, list(stories), allowed) for stories in theirs]
                )
                advance(1)
            scores = list(zip(*rows, strict=True))
            for index, (name, each) in enumerate(zip(names, scores, strict=True)):
                row = {"corpus": str(path), "system": name}
                report["results"].append(row | {"form": chosen} | _figures(each))
                if index:
                    tests = (_comparison(scores[0], each, measure) for measure in COMPARED)
                    report["comparisons"] += [row | {"against": names[0]} | test for test in tests]
    if output:
        format = format or ("json" if Path(output).suffix.lower() == ".json" else "table")
        outputs.write(Path(output), render_report(report, format), _ORIGIN)
    return report


def write_inputs(corpora: Paths, folder: Path, form: str | None = None, *, force: bool = False) -> int:
    """Write each programme without its boundaries, for another system to segment. Return how many."""
    paths = as_paths(corpora)
    loaded = [_load(path, form, TOLERANCE) for path in paths]
    everything = [reference for references, _ in loaded for reference in references]
    stems, outputs = _file_stems(everything), _outputs(paths, everything, force)
    files = {}
    for references, chosen in loaded:
        for reference in references:
            text, suffix = as_file(reference, chosen)
            files[folder / (stems[reference.id] + suffix)] = text
    for path in files:
        outputs.check(path)
    for path, text in files.items():
        outputs.write(path, text, _ORIGIN)
    return len(files)


def _load(path: Path, form: str | None, tolerance: Length) -> tuple[list[Result], Form]:
    if form is not None and form not in FORMS:
        raise LimitError(f"{form!r} is not a form: choose one of {', '.join(FORMS)}")
    references = load_corpus(path)
    if tolerance.unit == "seconds" or form == "timed":
        for reference in references:
            require_times(reference, "the timed form" if form == "timed" else "a tolerance in seconds")
    flat = is_json_lines(path) and tolerance.unit == "words" and not any(each.media for each in references)
    return references, next(each for each in FORMS if each == (form or ("flat" if flat else "given")))


def _outputs(read: Sequence[Path], references: Sequence[Result], force: bool) -> Outputs:
    named = [file for reference in references for file in reference.files]
    return Outputs([*corpus_files(read, _ORIGIN), *named], force)


def _file_stems(references: Sequence[Result]) -> dict[str, str]:
    """Name each programme's file after its id, so that it stays in its folder whatever the id holds."""
    stems = {reference.id: _UNSAFE.sub("_", reference.id) for reference in references}
    for stem, count in Counter(stems[reference.id] for reference in references).items():
        if count > 1:
            raise InputError(f"{stem}: two programmes have this id, so their files cannot be told apart")
    return stems


def _prediction_files(folder: Path, references: Sequence[Result]) -> dict[str, Path]:
    """Find another system's JSON result or chapter file for each programme's id."""
    present = {_UNSAFE.sub("_", path.relative_to(folder).as_posix()): path for path in files_under(folder)}
    files = {}
    for name, stem in _file_stems(references).items():
        found = [present[stem + suffix] for suffix in _SUFFIXES if stem + suffix in present]
        if not found:
            raise InputError(f"{folder}: has no stories for {name}: expected {stem}.json")
        files[name] = found[0]
    return files


def _figures(scores: Sequence[Score]) -> dict[str, Any]:
    total, ratios = sum(scores, Score()), [score.ratios for score in scores]
    estimates = {name: estimate([each[name] for each in ratios]) for name in total.ratios}
    error = total.calibration.error
    return {
        "programmes": total.programmes,
        "words": total.words,
        "boundaries": total.matches.reference,
        "found": total.matches.found,
        **{name: round(each.value, 4) for name, each in estimates.items()},
        "calibration_error": None if error is None else round(error, 4),
        "intervals": {  # one programme cannot be resampled
            name: [round(each.low, 4), round(each.high, 4)] if len(scores) > 1 else None
            for name, each in estimates.items()
        },
    }


def _comparison(first: Sequence[Score], second: Sequence[Score], measure: str) -> dict[str, Any]:
    test = paired_test(*([score.ratios[measure] for score in side] for side in (first, second)))
    difference = test.difference
    return {
        "measure": measure,
        "difference": round(difference.value, 4),
        "interval": [round(difference.low, 4), round(difference.high, 4)] if len(first) > 1 else None,
        "p_value": round(test.p_value, 4),
    }


def render_report(report: dict[str, Any], format: str | None = None) -> str:
    """Write JSON, or else a table per corpus, with a line per measure and a column per system."""
    if format == "json":
        return json.dumps(report, indent=1) + "\n"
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
