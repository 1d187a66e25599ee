"""Several systems on several corpora: the figures, their intervals, and the paired tests."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from storyseg.corpus.load import is_json_lines, load_corpus
from storyseg.decoding.decode import Scorer as Model
from storyseg.decoding.limits import Length, Limits
from storyseg.errors import InputError, LimitError
from storyseg.evaluation.evaluate import NO_LIMITS, TOLERANCE, Score, find_stories, score_stories
from storyseg.evaluation.forms import FORMS, Form
from storyseg.evaluation.predictions import Predictions, require_distinct, write_input
from storyseg.evaluation.significance import estimate, paired_test
from storyseg.models.registry import load_model
from storyseg.progress import progress
from storyseg.story import Result

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]
COMPARED = ("f1", "f1_within_10", "pk", "window_diff")


@dataclass(frozen=True)
class _Corpus:
    name: str
    programmes: Sequence[Result]
    form: Form


def evaluate(
    corpora: Paths,
    models: str | Path | Model | Sequence[str | Path | Model] = (),
    *,
    predictions: Paths = (),
    tolerance: str | Length = TOLERANCE,
    form: str | None = None,
    limits: Limits = NO_LIMITS,
) -> dict[str, Any]:
    """Score each model, and each folder of predictions, on each corpus. The report is ready for JSON.

    With neither, `base` is scored. Every system after the first is tested against the first.
    """
    allowed = parse_tolerance(tolerance)
    named = [models] if isinstance(models, str) or not isinstance(models, Sequence) else list(models)
    folders = [Predictions(path) for path in _paths(predictions)]
    opened = [load_model(m) if isinstance(m, str | Path) else m for m in named or ["base"] * (not folders)]
    loaded = [_load(path, form, allowed) for path in _paths(corpora)]
    everything = [programme for corpus in loaded for programme in corpus.programmes]
    for folder in folders:
        require_distinct(everything)
        for programme in everything:
            folder.path(programme)
    systems: list[Model | Predictions] = [*opened, *folders]
    names = [model.name for model in opened] + [str(folder.folder) for folder in folders]
    rows, comparisons = [], []
    with progress("Scoring", len(everything) * len(systems)) as advance:
        for corpus in loaded:
            scores = [_score(system, corpus, allowed, limits, advance) for system in systems]
            for name, each in zip(names, scores, strict=True):
                rows.append({"corpus": corpus.name, "system": name, "form": corpus.form, **_figures(each)})
            for name, each in zip(names[1:], scores[1:], strict=True):
                sides = {"corpus": corpus.name, "system": name, "against": names[0]}
                comparisons += [sides | _comparison(scores[0], each, measure) for measure in COMPARED]
    return {"tolerance": asdict(allowed), "results": rows, "comparisons": comparisons}


def write_inputs(corpora: Paths, folder: Path, form: str | None = None) -> int:
    """Write each programme without its boundaries, for another system to segment. Return how many."""
    loaded = [_load(path, form, TOLERANCE) for path in _paths(corpora)]
    require_distinct([programme for corpus in loaded for programme in corpus.programmes])
    for corpus in loaded:
        for programme in corpus.programmes:
            write_input(programme, corpus.form, folder)
    return sum(len(corpus.programmes) for corpus in loaded)


def parse_tolerance(text: str | Length) -> Length:
    """Read a length. A bare number counts words."""
    return Length.parse(f"{text}w" if str(text).isdecimal() else text)


def _paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))


def _load(path: Path, form: str | None, tolerance: Length) -> _Corpus:
    """JSON lines are by default put as flat text, unless that would lose a recording or needed times."""
    if form is not None and form not in FORMS:
        raise LimitError(f"{form!r} is not a form: choose one of {', '.join(FORMS)}")
    programmes = load_corpus(path)
    if tolerance.unit == "seconds" or form == "timed":
        for programme in programmes:
            if not programme.document.transcript.timed:
                need = "the timed form" if form == "timed" else "a tolerance in seconds"
                raise InputError(f"{path}: {programme.id} is not timed throughout, which {need} needs")
    flat = is_json_lines(path) and tolerance.unit == "words" and not any(p.media for p in programmes)
    chosen = next(each for each in FORMS if each == (form or ("flat" if flat else "given")))
    return _Corpus(str(path), programmes, chosen)


def _score(
    system: Model | Predictions,
    corpus: _Corpus,
    tolerance: Length,
    limits: Limits,
    advance: Callable[[float], None],
) -> list[Score]:
    scores = []
    for programme in corpus.programmes:
        if isinstance(system, Predictions):
            stories = list(system.stories(programme))
        else:
            try:
                stories = find_stories(system, programme, corpus.form, limits)
            except LimitError as error:
                raise LimitError(f"{programme.id}: {error}") from error
        scores.append(score_stories(programme, stories, tolerance))
        advance(1)
    return scores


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
