import pickle
import random

import pytest

from storyseg.document import Document, concatenate
from storyseg.transcript import Cue, Opening, Sentence, Transcript


def some_sentences(seed):
    draw = random.Random(seed)

    def maybe(value):
        return draw.choice([None, value])

    return [
        Sentence(
            draw.choice(["It rained.", "今天下雨。", "Ja.", "a b c d"]),
            maybe(float(n)),
            maybe(n + 0.5),
            maybe("Zoë"),
            maybe(0.25),
            maybe(0.0),
            Opening(draw.randint(1, 3)),
            draw.choice([1.0, 0.4]),
            maybe((n, n + 3)),
        )
        for n in range(draw.randint(0, 8))
    ]


@pytest.mark.parametrize("seed", range(40))
def test_a_document_behaves_as_a_tuple_of_its_sentences(seed):
    plain, draw = tuple(some_sentences(seed)), random.Random(seed)
    document = Document.of(plain)
    assert (tuple(document), hash(document), len(document)) == (plain, hash(plain), len(plain))
    for _ in range(10):
        part = slice(
            draw.randint(-9, 9), draw.choice([None, draw.randint(-9, 9)]), draw.choice([None, None, -2])
        )
        assert tuple(document[part]) == tuple(pickle.loads(pickle.dumps(document[part]))) == plain[part]
        assert tuple(document[part][1:] + document[:2]) == plain[part][1:] + plain[:2]
        words = document[part].words
        spelt = [words.vocabulary.spellings[row] for row in words.ids]
        assert spelt == [word for sentence in plain[part] for word in sentence.text.split()]


def test_a_slice_knows_its_place_and_slices_join_up_again():
    document = Document.of_texts(list("abcdef"))
    assert (document[1:5][2:].range, document[1:5][2:].whole is document) == (range(3, 5), True)
    assert concatenate([document[:2], document[2:2], document[2:]]) is document


def test_a_cut_shares_out_a_cues_time_and_keeps_the_text():
    # characters   ab c. defg |今天。明天
    # seconds      0     6   10 11   14  16
    cues = (Cue("ab c. defg", 0, 10, "A"), Cue("今天。明天", 11, 16, "B"))
    document = Document.of_transcript(Transcript(cues, speech_times=True))
    pieces = document.cut([0, 6, 11, 14])
    assert pieces.text == document.text == "ab c. defg 今天。明天"
    assert [(*piece[:4], piece.pause, piece.opens) for piece in pieces] == [
        ("ab c.", 0, 5, "A", 0, Opening.SENTENCE),
        ("defg", 6, 10, "A", 0, Opening.NOTHING),
        ("今天。", 11, 14, "B", 1, Opening.TURN),
        ("明天", 14, 16, "B", 0, Opening.NOTHING),
    ]
    assert pieces.word_counts.tolist() == [2, 1, 2, 2]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "The river burst its banks and the bridge is shut."),
        ("de", "Der Fluss ist über die Ufer getreten, und die Brücke bleibt für den Verkehr gesperrt."),
        ("nl", "De rivier is buiten haar oevers getreden en de brug blijft dicht voor het verkeer."),
        ("fr", "La rivière est sortie de son lit et le pont reste fermé à la circulation."),
        ("es", "El río se ha desbordado y el puente sigue cerrado para los coches."),
        ("pt", "O rio transbordou e a ponte não abre ao trânsito até ao fim do dia."),
        ("it", "Il fiume è uscito dagli argini e il ponte resta chiuso per tutta la notte."),
        ("fi", "Joki on tulvinut, ja silta on suljettu, mutta lautta kulkee nyt."),
        ("ru", "Река вышла из берегов, и мост закрыт, потому что это опасно для машин."),
        ("zh", "洪水冲毁了港口大桥，市政府今天宣布封闭道路。"),
        ("ja", "洪水のため、港の橋は通行止めになりました。"),
        ("und", "Zzz qqq 123."),
    ],
)
def test_the_language_is_named(code, text):
    assert Document.of_texts([text] * 3).language == (code, code == "en")
