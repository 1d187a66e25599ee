import numpy as np
import pytest

from storyseg.document import Document
from storyseg.models.boundary.inputs import PAUSES, SPEAKERS, evidence
from storyseg.models.boundary.model import MULTILINGUAL, open_lexicon
from storyseg.models.boundary.tokens import MAX_TOKENS, TAIL, CueIndex, phrase_keys
from storyseg.models.registry import model_path
from storyseg.transcript import Opening, Sentence
from storyseg.weights.folder import ModelFolder


@pytest.fixture(scope="module")
def lexicon():
    return open_lexicon(ModelFolder.open(model_path("base")))


def ids(lexicon, text):
    return lexicon.words.tokenizer.encode(text, add_special_tokens=False).ids


def test_tokens_are_the_tokenizers_without_the_punctuation(lexicon):
    rows = lexicon.words.rows(Document.of_texts(["Puffins, UNBELIEVABLY, won’t leave.", "...", "Yes!"]))
    expected = [ids(lexicon, "puffins unbelievably won t leave"), [], ids(lexicon, "yes")]
    assert [row[row > 0].tolist() for row in rows] == expected


def test_a_long_sentence_keeps_its_start_and_end(lexicon):
    text = " ".join(map(str, range(100)))
    whole = ids(lexicon, text)
    assert (
        lexicon.words.rows(Document.of_texts([text]))[0].tolist()
        == whole[: MAX_TOKENS - TAIL] + whole[-TAIL:]
    )


def test_a_sentence_vector_points_along_the_sum_of_its_rows(lexicon):
    texts = ["the bridge is shut", "a much longer sentence about nurses and their pay", "rain"]
    table = lexicon.arrays["table"] * lexicon.arrays["scales"][:, None]
    sums = np.array([table[ids(lexicon, text)].sum(axis=0) for text in texts])
    vectors = lexicon.read(Document.of_texts(texts)).vectors[:, 0]
    np.testing.assert_allclose(vectors, sums / np.linalg.norm(sums, axis=1, keepdims=True), atol=1e-4)


def test_the_table_knows_meaning(lexicon):
    texts = ["Doctors treated the patients.", "The hospital needs nurses.", "The striker scored a goal."]
    clinic, ward, pitch = lexicon.read(Document.of_texts(texts)).vectors[:, 0]
    assert clinic @ ward > clinic @ pitch + 0.2


@pytest.mark.parametrize(
    "texts",
    [
        [
            "Врачи лечат пациентов в больнице.",
            "Больнице нужны врачи и медсёстры.",
            "Нападающий забил гол в матче.",
        ],
        [
            "Les médecins soignent les patients.",
            "L'hôpital manque d'infirmières.",
            "L'attaquant a marqué un but.",
        ],
        [
            "医師が病院で患者を治療した。",
            "病院には看護師が足りない。",
            "サッカーの試合で選手がゴールを決めた。",
        ],
    ],
)
def test_the_multilingual_table_knows_meaning_in_languages_that_it_was_not_fitted_on(texts):
    lexicon = open_lexicon(ModelFolder.open(MULTILINGUAL))
    clinic, ward, pitch = lexicon.read(Document.of_texts(texts)).vectors[:, 0]
    assert clinic @ pitch < 0.3 and clinic @ ward > clinic @ pitch + 0.1


def test_cues_are_the_shared_phrases():
    known, other = np.zeros((2, 1, MAX_TOKENS), np.int32)
    known[0, :3], other[0, :4] = [5, 6, 7], [5, 6, 9, 7]
    keys = phrase_keys(known)
    index = CueIndex(keys[keys > 0])
    # With ^ and $ for the edges: 5, 6, 7, ^5, 5 6, 6 7, 7$, ^5 6, 5 6 7, 6 7$.
    assert np.count_nonzero(index.find(known)) == 10
    assert np.count_nonzero(index.find(other)) == 7


def test_evidence_is_zero_where_the_input_tells_nothing():
    sizes = np.array([3, 3, 3])
    plain = evidence(Document.of_texts(["a b c"] * 3), sizes)
    told = [Sentence("a b c", speaker=who, pause=pause) for who, pause in (("A", 0), ("A", 0.1), ("B", 2))]
    told[2] = told[2]._replace(opens=Opening.TURN)
    values = evidence(Document.of(told), sizes)
    assert not plain[:, PAUSES].any() and not plain[:, SPEAKERS].any()
    assert (values[:, PAUSES][:, 1] > 0).tolist() == [False, False, True]
    assert (values[:, SPEAKERS][:, 1] > 0).tolist() == [False, False, True]


ENGLISH = [Sentence("THE RIVER BURST ITS BANKS AND THE BRIDGE IS SHUT.")]
GERMAN = [
    Sentence("Was in der Stadt war, will man also so bald nicht wieder sehen, sagte er am Abend in Bonn.")
]


@pytest.mark.parametrize(
    ("sentences", "english"),
    [
        (ENGLISH, True),
        (GERMAN, False),
        (ENGLISH * 200 + GERMAN * 2, True),
        (ENGLISH * 200 + GERMAN * 100, False),
        ([Sentence("Il a dit que le pont de la ville est fermé à cause de la crue.")], False),
        ([Sentence("洪水冲毁了港口大桥 the end")], False),
    ],
)
def test_english_is_told_from_other_languages(sentences, english):
    assert Document.of(sentences).language.english_throughout == english
