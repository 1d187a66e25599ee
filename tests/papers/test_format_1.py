"""Model folders of format 1 open and score as they did when they were written.

`format_1/` holds tiny models that the first release trained on `planted_topics`. `expected.json` has what
it made of one more programme: the starts, those of longer stories, and every 17th emission or vector entry.
"""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from archive_samples import starts_found
from planted_topics import planted, write_corpus

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import in_sentences, recording_of
from storyseg.errors import ModelError
from storyseg.models.registry import UNTRAINED, load_model
from storyseg.papers.hmm import TopicHmm
from storyseg.papers.terms import Bags
from storyseg.vocabulary import Vocabulary

FOLDER = Path(__file__).with_name("format_1")
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_model_scores_the_same(name, tmp_path):
    (reference,) = load_corpus(write_corpus(tmp_path / "test.jsonl", [99], sound=True))
    document, recording = in_sentences(reference).document, recording_of(reference)
    model, expected = load_model(FOLDER / name), EXPECTED[name]
    rows = model.emissions(document, recording) if isinstance(model, TopicHmm) else model.represent(document)
    values = rows.values if isinstance(rows, Bags) else rows.ravel()
    assert values[::17] == pytest.approx(expected["values"], abs=2e-3)
    assert starts_found(model, document, recording) == expected["starts"]
    assert starts_found(model, document, recording, min_length="80w") == expected["longer"]


@pytest.mark.parametrize("name", [*UNTRAINED, *EXPECTED])
def test_threads_that_share_a_model_get_what_one_thread_gets(name, monkeypatch):
    model = load_model(name if name in UNTRAINED else FOLDER / name)
    programmes = [planted(seed)[0] for seed in range(8)]
    alone = [starts_found(model, sentences) for sentences in programmes]
    monkeypatch.setattr(Vocabulary, "_shared", None)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda sentences: starts_found(model, sentences), programmes)) == alone


@pytest.mark.parametrize(
    ("name", "key"),
    [("texttiling-lda", "block"), ("dp-plsa", "cost"), ("dp-dnn", "penalty"), ("hrnn", "stay")],
)
def test_a_damaged_setting_is_refused_on_opening(name, key, tmp_path):
    manifest = shutil.copytree(FOLDER / name, tmp_path / name) / "model.json"
    fields = json.loads(manifest.read_text())
    fields["settings"][key] = "many"
    manifest.write_text(json.dumps(fields))
    with pytest.raises(ModelError, match="damaged model"):
        load_model(manifest.parent)
