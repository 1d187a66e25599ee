import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from storyseg import vocabulary
from storyseg.document import Document
from storyseg.vocabulary import Column, ListColumn, Vocabulary, count_words, lengths, locate_words

LETTERS = ListColumn(lambda words: (np.array([ord(c) for c in "".join(words)], np.int32), lengths(words)))


def sentences(seed, count=30):
    draw = random.Random(seed)
    words = ["".join(draw.choices("abcé今", k=draw.randint(1, 5))) for _ in range(40)]
    return [" ".join(draw.choices(words, k=draw.randint(1, 9))) for _ in range(count)]


def check(texts):
    words = Document.of_texts(texts).words
    assert [words.vocabulary.spellings[row] for row in words.ids] == " ".join(texts).split()
    letters, starts = words.expand(LETTERS)
    found = ["".join(map(chr, part)) for part in np.split(letters, starts[1:-1])]
    assert found == [text.replace(" ", "") for text in texts]


def test_a_column_is_filled_once_per_spelling_and_only_where_it_is_asked():
    seen = []
    sizes = Column(lambda words: seen.extend(words) or lengths(words))
    Document.of_texts(["never asked about"]).words.expand(LETTERS)
    for text in ("the cat and the dog", "the dog and a cat", "the cat"):
        assert Document.of_texts([text]).words.get(sizes).tolist() == list(map(len, text.split()))
    assert sorted(seen) == ["a", "and", "cat", "dog", "the"]


def test_a_full_table_is_left_to_the_documents_that_use_it(monkeypatch):
    monkeypatch.setattr(vocabulary, "MAX_SPELLINGS", 50)
    first = Document.of_texts(["one two"]).words
    for seed in range(20):
        check(sentences(seed))
        assert len(Vocabulary.shared().spellings) <= 50
    assert first.expand(LETTERS)[0].tolist() == list(b"onetwo")


@pytest.mark.parametrize("seed", range(20))
def test_adding_a_text_equals_adding_its_words(seed):
    draw, table = random.Random(seed), Vocabulary()
    for _ in range(10):  # words that differ only late, or only in length
        words = [
            "a" * draw.randint(0, 18) + draw.choice(["", "b", "\0", "é", "\ud800", "\n"]) for _ in range(200)
        ]
        assert [table.spellings[row] for row in table.add_text(" ".join(words))] == words


def test_threads_share_one_table():
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(check, map(sentences, range(100, 400))))


@pytest.mark.parametrize(
    ("text", "words"),
    [("It's 5 p.m.", ["It's", "5", "p.m."]), ("今天，NASA 说。", ["今", "天，", "NASA", "说。"])],
)
def test_a_character_of_an_unspaced_script_is_a_word(text, words):
    found, offsets = locate_words(text)
    assert (found, count_words(text)) == (words, len(words))
    assert all(text.startswith(word, at) for word, at in zip(found, offsets, strict=True))
