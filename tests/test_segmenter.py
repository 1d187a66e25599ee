"""The whole path with the bundled model."""

import dataclasses
import inspect
import json
import pickle
import random
import re
import shutil
import signal
import subprocess
import sys
import textwrap
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import storyseg
from storyseg import vocabulary
from storyseg.cli.main import run
from storyseg.errors import InputError, ModelError
from storyseg.models.boundary import model as boundary
from storyseg.models.registry import model_path

OPENINGS = ["Nurses at", "A battery factory", "Police are appealing", "Puffins have bred", "In football"]
COMMAND = [sys.executable, "-m", "storyseg"]


@pytest.fixture(scope="module")
def result(bulletin):
    return storyseg.segment(bulletin)


@pytest.fixture(scope="module")
def prose(result):
    return " ".join(story.text for story in result)


def first_words(result):
    """The position of each story's first word."""
    return np.cumsum([0, *(len(story.text.split()) for story in result)])[:-1].tolist()


def true_starts(prose):
    return {len(prose[: prose.index(opening)].split()) for opening in OPENINGS}


@pytest.mark.parametrize("model", ["base", "large"])
def test_finds_the_stories_of_the_example(bulletin, prose, model):
    found = storyseg.segment(bulletin, model=model)
    assert true_starts(prose) <= set(first_words(found))
    assert len(found) <= 9  # seven stories, a greeting and a sign-off


def test_every_word_is_kept_once_and_in_order(bulletin, prose):
    cues = [
        block.split("\n", 1)[1] for block in re.findall(r"-->.*?\n\n", bulletin.read_text() + "\n", re.DOTALL)
    ]
    assert prose.split() == " ".join(cues).split()


def test_a_story_has_times_a_confidence_and_words_of_its_own(result):
    assert [story.start for story in result] == sorted(story.start for story in result)
    for story in result:
        assert story.start < story.end and 0 < story.confidence <= 1
    assert (result[0].title, result[-1].title) == ("Intro", "Outro")
    for story in result[1:-1]:
        said = set(re.findall(r"\w+", story.text.lower()))
        named = set(re.findall(r"\w+", " ".join([story.title, *story.keywords]).lower()))
        assert story.title and named <= said


def test_a_result_cannot_be_changed(result):
    with pytest.raises(dataclasses.FrozenInstanceError):
        result[0].title = "Another"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.upper().encode(),
        lambda text: (
            textwrap.fill(text, 60, break_on_hyphens=False).replace("\n", "\r\n").encode("utf-8-sig")
        ),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("'", "’").encode("cp1252"),
    ],
    ids=["capitals", "wrapped, CRLF and BOM", "UTF-16", "cp1252"],
)
def test_the_way_a_file_is_saved_moves_no_boundary(tmp_path, prose, result, save):
    (tmp_path / "news.txt").write_bytes(save(prose))
    assert first_words(storyseg.segment(tmp_path / "news.txt")) == first_words(result)


def test_text_without_punctuation_is_cut_near_the_same_places(prose):
    found = np.array(first_words(storyseg.segment(text=re.sub(r"[.,]", "", prose.lower()))))
    assert sum(np.abs(found - start).min() <= 10 for start in true_starts(prose)) >= 4


def test_one_subject_is_one_story(prose):
    assert len(storyseg.segment(text=prose[prose.index(OPENINGS[0]) : prose.index(OPENINGS[1])])) == 1
    assert len(storyseg.segment(text=prose[prose.index(OPENINGS[0]) : prose.index(OPENINGS[2])])) == 2
    assert [story.text for story in storyseg.segment(text="It rained.")] == ["It rained."]


def test_another_language_goes_to_the_multilingual_model():
    flood = """Nach tagelangem Regen ist der Fluss über die Ufer getreten. Das Hochwasser hat viele Keller
    überflutet. Die Feuerwehr pumpt das Wasser aus den Häusern. Der Pegel des Flusses steigt weiter. Die
    Deiche halten dem Hochwasser bisher stand."""
    football = """Im Fußball hat der Tabellenführer sein Heimspiel verloren. Die Gäste schossen zwei Tore
    in der ersten Halbzeit. Der Trainer kritisierte nach dem Spiel seine Abwehr. Die Mannschaft bleibt
    trotz der Niederlage Tabellenführer. Das nächste Spiel findet am Samstag statt."""
    stories = storyseg.segment(text=f"{flood} {football}", stories=2)
    assert (
        stories.stories
        == storyseg.segment(text=f"{flood} {football}", stories=2, model=boundary.MULTILINGUAL).stories
    )
    assert [story.text.split() for story in stories] == [flood.split(), football.split()]


def test_limits_hold(bulletin, result):
    assert len(storyseg.segment(bulletin, stories=3)) == 3
    assert len(storyseg.segment(bulletin, detail=2)) == 2 * len(result)
    assert min(story.end - story.start for story in storyseg.segment(bulletin, min_length="1m")) >= 60
    assert max(len(story.text.split()) for story in storyseg.segment(bulletin, max_length="60w")) <= 60


def test_reading_in_blocks_gives_the_same_stories(monkeypatch, prose):
    long = " ".join([prose] * 12)
    whole = set(first_words(storyseg.segment(text=long)))
    monkeypatch.setattr(boundary, "BLOCK", 150)
    assert len(whole ^ set(first_words(storyseg.segment(text=long)))) <= 0.15 * len(whole)


def test_a_string_is_never_taken_for_a_path(bulletin):
    with pytest.raises(TypeError, match="text="):
        storyseg.segment(str(bulletin))
    assert storyseg.segment(text=str(bulletin))[0].text == str(bulletin)


def test_a_callers_own_cues_may_be_untidy():
    cues = storyseg.Cue(" Rain \n fell. ", 1, 2), storyseg.Cue("", 2, 3), storyseg.Cue("It  stopped.", 3, 4)
    (story,) = storyseg.segment(storyseg.Transcript(cues))
    assert (story.text, story.start, story.end) == ("Rain fell. It stopped.", 1, 4)


@pytest.mark.parametrize("text", ["1", "The. The. The.", "🙂 a 🙂", "x" * 5000, "Да. " * 50, "ᚠᚢ ᚦᚨ. " * 9])
def test_text_with_nothing_to_go_on_keeps_its_words(text):
    assert " ".join(story.text for story in storyseg.segment(text=text)).split() == text.split()


def test_a_model_folder_of_format_1_still_opens():
    subjects = ["river flood rain", "nurse doctor ward", "goal match keeper"]
    stories = [" ".join(["The {} and the {} have a {}.".format(*words.split())] * 7) for words in subjects]
    found = storyseg.segment(text=" ".join(stories), model=Path(__file__).parent / "fixtures" / "model-v1")
    assert [story.text for story in found] == stories


def test_a_missing_file_is_named():
    with pytest.raises(InputError, match=r"absent\.vtt.*No such file"):
        storyseg.segment(Path("absent.vtt"))


@pytest.mark.parametrize("name", ["model.json", "network.onnx", "lexicon.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:99])])
def test_a_damaged_model_gives_one_line(tmp_path, bulletin, capfd, name, damage):
    folder = shutil.copytree(model_path("base"), tmp_path / "model")
    damage(folder / name)
    assert run(["segment", str(bulletin), "--model", str(folder)]) == 1
    (line,) = capfd.readouterr().err.splitlines()
    assert str(folder) in line and name in line


def test_a_model_from_a_later_version_is_refused(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(ModelError, match="newer storyseg"):
        storyseg.load_model(tmp_path)


def test_a_closed_pipe_is_quiet(bulletin):
    with subprocess.Popen(
        [*COMMAND, "segment", bulletin], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as job:
        job.stdout.close()
        assert (job.stderr.read(), job.wait() != 0) == (b"", True)


def test_an_interruption_is_quiet():
    def heed_interrupts():  # a test run in the background passes on that it ignores them
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "segment", "-"], preexec_fn=heed_interrupts, **pipes) as job:
        job.stdin.write(b"More than a pipe holds. " * 10_000)  # returns once the command is reading
        job.stdin.flush()
        job.send_signal(signal.SIGINT)
        job.stdin.close()
        assert (job.stderr.read().strip(), job.wait()) == (b"", 130)


def test_the_result_names_the_language_and_the_model_that_ran(result):
    german = storyseg.segment(text="Der Fluss ist über die Ufer getreten. Die Brücke bleibt gesperrt.")
    assert (result.language, result.model, german.language, german.model) == (
        "en",
        "base",
        "de",
        "multilingual",
    )


def test_without_titles_the_stories_are_the_same(bulletin, result):
    untitled = storyseg.segment(bulletin, titles="none")
    assert list(untitled) == [dataclasses.replace(story, title="", keywords=()) for story in result]


@pytest.mark.parametrize("most", [300, 700, 2000])
def test_a_length_in_characters_is_that_of_a_storys_text(prose, most):
    sizes = [
        len(story.text) for story in storyseg.segment(text=prose, max_length=f"{most}c", min_length="99c")
    ]
    assert min(sizes) >= 99 and max(sizes) <= most
    assert len(storyseg.segment(text="Ab. Cd.", max_length="7c", min_length="7c")) == 1


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff \n" + textwrap.fill(text, 60, break_on_hyphens=False).replace("\n", "\r\n"),
        lambda text: "".join(
            f"{('ANNA', 'BEN')[n % 2]}: {s}.\n" for n, s in enumerate(text[:-1].split(". "))
        ),
    ],
    ids=["clean", "wrapped, CRLF and BOM", "speakers"],
)
def test_a_span_is_the_storys_place_in_the_callers_text(prose, save):
    text = save(prose)
    stories = storyseg.segment(text=text, stories=7)
    for story in stories:
        assert re.sub("ANNA:|BEN:", "", text[slice(*story.span)]).split() == story.text.split()
    assert all(one.span[1] < other.span[0] for one, other in pairwise(stories))


def test_captions_have_no_spans(result):
    assert {story.span for story in result} == {None}


@pytest.mark.parametrize("model", ["base", "texttiling"])
def test_threads_that_share_a_segmenter_get_what_one_thread_gets(monkeypatch, prose, model):
    def invented(seed):  # with new spellings, so that every thread fills the vocabulary
        draw = random.Random(seed)
        return re.sub(r"\b[a-z]{7,}\b", lambda word: "".join(draw.choices("aeiklmnost", k=7)) + "ing", prose)

    texts = [*map(invented, range(24)), "Die Brücke ist gesperrt. " * 9, "今天下雨。明天晴。" * 9]
    monkeypatch.setattr(vocabulary, "MAX_SPELLINGS", 1500)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        together = storyseg.Segmenter(model).segment_texts(texts, jobs=8)
    finally:
        sys.setswitchinterval(interval)
    assert [each.stories for each in together] == [
        storyseg.segment(text=t, model=model).stories for t in texts
    ]


def test_a_bad_text_can_be_skipped():
    results = storyseg.segment_texts(["One.", "", "x" * 99, "Two."], max_length="50c", skip_errors=True)
    assert [[story.text for story in result] for result in results] == [["One."], [], [], ["Two."]]


def test_a_segmenter_and_its_results_can_be_pickled(bulletin, result):
    segmenter = storyseg.Segmenter()
    assert pickle.loads(pickle.dumps(segmenter.segment(bulletin))) == result
    assert pickle.loads(pickle.dumps(segmenter)).segment(bulletin) == result


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: storyseg.segment(text=["One.", "Two."]), "segment_texts"),
        (lambda: storyseg.segment(text=b"One."), "decode"),
        (lambda: storyseg.segment([storyseg.Cue("One.")]), "Transcript"),
        (lambda: storyseg.segment(storyseg.Transcript((storyseg.Cue("One.", float("nan"), 1),))), "time"),
        (lambda: storyseg.segment_texts("One."), "list of texts"),
        (lambda: storyseg.segment_texts(["One.", " "]), "text 1"),
        (lambda: storyseg.Segmenter(titles="witty"), "quick"),
        (lambda: storyseg.Segmenter(titles=None), "none"),
        (lambda: storyseg.Segmenter(None), "not a model"),
        (lambda: storyseg.segment_texts(["One."], jobs="2"), "jobs"),
        (lambda: storyseg.convert(storyseg.segment(text="One.")[:1], format="json"), "Result"),
    ],
)
def test_a_wrong_argument_gets_a_message(call, message):
    with pytest.raises(storyseg.StorysegError, match=message):
        call()


@pytest.mark.parametrize(
    "name", [name for name in storyseg.__all__ if name.islower() or name.endswith(("Segmenter", "Settings"))]
)
def test_a_public_call_documents_its_parameters(name):
    call = getattr(storyseg, name)
    described = (call.__doc__ or "") + (call.__init__.__doc__ or "")
    assert [each for each in inspect.signature(call).parameters if f"{each}:" not in described] == []
