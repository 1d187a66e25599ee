"""Scoring a model, or another system's stories, against a labelled programme."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field, fields

from storyseg.corpus.reference import recording_of
from storyseg.decoding.constraints import Constraints
from storyseg.decoding.decode import Scorer as Model
from storyseg.decoding.decode import decode
from storyseg.decoding.limits import Length, Limits
from storyseg.evaluation.forms import Form, as_file
from storyseg.evaluation.metrics import Calibration, Matches, Ratio, count_matches, matched, pk, window_diff
from storyseg.evaluation.positions import Ruler
from storyseg.story import Result, Story
from storyseg.text.sentences import split_sentences

TOLERANCE = Length(50, "words")
NO_LIMITS = Limits()


@dataclass(frozen=True, slots=True)
class Score:
    """The counts of one programme or, added up with `sum(scores, Score())`, of many."""

    matches: Matches = field(default_factory=Matches)  # within the tolerance that was asked for
    within_50: Matches = field(default_factory=Matches)
    within_10: Matches = field(default_factory=Matches)
    calibration: Calibration = field(default_factory=Calibration)
    pk_sum: float = 0.0
    window_diff_sum: float = 0.0
    programmes: int = 0
    words: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)))

    @property
    def ratios(self) -> dict[str, Ratio]:
        """Each measure by name. Boundaries are pooled; Pk and WindowDiff are means over programmes."""
        hits, reference, found = astuple(self.matches)
        return {
            "precision": (hits, found),
            "recall": (hits, reference),
            "f1": self.matches.f1_ratio,
            "f1_within_50": self.within_50.f1_ratio,
            "f1_within_10": self.within_10.f1_ratio,
            "pk": (self.pk_sum, self.programmes),
            "window_diff": (self.window_diff_sum, self.programmes),
        }


def score_model(
    model: Model,
    programmes: Iterable[Result],
    form: Form = "given",
    tolerance: Length = TOLERANCE,
    limits: Limits = NO_LIMITS,
) -> list[Score]:
    """Segment each programme, and score it."""
    return [score_stories(each, find_stories(model, each, form, limits), tolerance) for each in programmes]


def find_stories(model: Model, programme: Result, form: Form, limits: Limits) -> list[Story]:
    """Run the steps of the pipeline but for the titles, which no measure here looks at."""
    transcript, recording = programme.document.transcript, recording_of(programme)
    if form != "given":
        from storyseg.readers.transcripts import parse_transcript

        text, suffix = as_file(programme, form)
        transcript, recording = parse_transcript(text, programme.id + suffix), None
    sentences = split_sentences(transcript)
    if not sentences:
        return []
    return list(decode(model.score(sentences, recording), Constraints.of(limits, sentences)))


def score_stories(programme: Result, stories: Sequence[Story], tolerance: Length = TOLERANCE) -> Score:
    """Score stories that hold the programme's words, or chapters that give only times."""
    ruler = Ruler(programme)
    if any(story.sentences for story in stories):
        places = ruler.place([story.text for story in stories])
    else:
        places = ruler.place_times([story.start or 0.0 for story in stories]) if stories else []
    reference = sorted(set(ruler.reference) - {0, ruler.length})
    opening = {at: story for at, story in zip(places[1:], stories[1:], strict=True) if 0 < at < ruler.length}
    found = sorted(opening)
    wanted: Sequence[float] = reference
    given: list[tuple[float, float | None]] = [(at, opening[at].confidence) for at in found]
    if tolerance.unit == "seconds":
        wanted = sorted(ruler.clock[reference].tolist())
        times = [ruler.clock[at] if (start := opening[at].start) is None else start for at in found]
        given = sorted(zip(times, (opening[at].confidence for at in found), strict=True), key=lambda x: x[0])
    hits = matched(wanted, [at for at, _ in given], tolerance.amount)
    stated = [(value, hit) for (_, value), hit in zip(given, hits, strict=True) if value is not None]
    return Score(
        Matches(sum(hits), len(reference), len(found)),
        count_matches(reference, found, 50),
        count_matches(reference, found, 10),
        Calibration.of([value for value, _ in stated], [hit for _, hit in stated]),
        pk(reference, found, ruler.length),
        window_diff(reference, found, ruler.length),
        programmes=1,
        words=ruler.length,
    )
