import json
import random
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest

from storyseg.errors import ModelError, StorysegError
from storyseg.readers.transcripts import read_transcript
from storyseg.story import Story
from storyseg.text.sentences import split_sentences
from storyseg.titles.naming import name_stories
from storyseg.titles.ranker import Ranker
from storyseg.titles.titler import load_titler
from storyseg.transcript import Cue, Sentence, Transcript
from storyseg.weights.folder import BUNDLED

BULLETIN = Path(__file__).parents[2] / "examples" / "bulletin.vtt"
OPENINGS = "Flood water has|Nurses at|A battery|Police are|Puffins have|In football|And now|That's the"
SUBJECTS = [
    "flood|bridge",
    "nurses|strike",
    "factory",
    "police|paintings",
    "puffins",
    "rovers|cup",
    "weather",
]
CASES = [str, str.upper, str.lower]


def story(text):
    return split_sentences(Transcript((Cue(text),)))


def name(text):
    return name_stories([story(text)])[0]


@pytest.fixture(scope="module")
def bulletin():
    sentences = split_sentences(read_transcript(BULLETIN.read_bytes(), "b.vtt"))
    starts = [index for index, sentence in enumerate(sentences) if re.match(OPENINGS, sentence.text)]
    return [" ".join(s.text for s in sentences[start:stop]) for start, stop in pairwise(starts)]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("together", [True, False])
def test_titles_name_the_subject_in_readable_case(bulletin, case, together):
    texts = list(map(case, bulletin))
    names = name_stories(list(map(story, texts))) if together else list(map(name, texts))
    for (title, keywords), subject, text in zip(names, SUBJECTS, bulletin, strict=True):
        assert re.search(subject, title, re.IGNORECASE)
        assert re.search(subject, " ".join(keywords), re.IGNORECASE)
        assert all(part in text.lower() for part in re.split("; | & ", title.lower()))
        assert title[0].isupper() and not title.isupper()
        assert title.split()[-1] not in {"the", "a", "of", "to", "in", "and", "has", "for"}


@pytest.mark.parametrize("case", CASES)
def test_names_keep_or_regain_their_capitals(case):
    title, keywords = name(
        case("NATO has sent troops to Poland. The alliance says the troops will stay a year.")
    )
    assert title == "NATO has sent troops to Poland" and "NATO" in keywords
    assert {"GitHub", "JavaScript"} <= set(name(case("We host it on GitHub. It is all JavaScript."))[1])


def test_a_lead_loses_only_its_connective_and_full_stop():
    text = "Meanwhile, ministers on Tuesday approved a new railway tunnel. It will open next year."
    assert name(text)[0] == "Ministers on Tuesday approved a new railway tunnel"


def test_a_long_lead_gives_a_noun_phrase():
    text = (
        "Ministers have approved a railway tunnel between Denmark and Sweden and so ended an argument that "
        "had run for more than twenty years. The railway tunnel will open in the spring."
    )
    assert "railway tunnel" in name(text)[0].lower() and "approved" not in name(text)[0]


def test_a_short_phrase_is_followed_by_another():
    text = (
        "Veterinary experts at the university have spent the whole of the week studying a viral video in "
        "which a man feeds lions at the zoo. The zoo has nine lions."
    )
    assert {"lions", "zoo"} <= set(re.split("; | & | at the ", name(text)[0].lower()))


def test_a_lead_that_is_beside_the_subject_gives_way():
    text = (
        "It has been a long and rather busy week for a great many people in this part of the country. "
        "Norway has imposed salmon tariffs. The salmon tariffs will hit exporters, and Norway expects a "
        "reply. Trade in salmon was worth billions before the tariffs. Officials in Norway defended the "
        "salmon tariffs on Monday, and exporters called for talks on the tariffs."
    )
    assert "salmon tariffs" in name(text)[0].lower() and len(name(text)[0].split()) < 10


def test_a_quoted_question_loses_its_preamble():
    text = 'Our next one is, "How do I rotate signing keys?" Well, you know, we rotate signing keys a lot.'
    assert name(text)[0] == "How do I rotate signing keys?"


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("افتتح الوزير {}أمس مشروعا في الميناء الجديد. وتصل السفن إلى الميناء الجديد غدا.", "الميناء الجديد"),
        ("मंत्री ने {}नगर निगम की इमारत खोली। नगर निगम ने इमारत बनाई।", "नगर निगम"),
        ("ฝนตกหนักทั่วภาคเหนือ น้ำท่วมถนนหลายสาย {}ชาวบ้านย้ายขึ้นที่สูง", "ฝนตกหนักทั่วภาคเหนือ น้ำท่วมถนนหลายสาย"),
    ],
)
def test_a_long_lead_in_a_script_without_capitals_gives_a_phrase(text, phrase):
    assert phrase in name(text.format("1234567890 " * 12))[0]


def test_filler_is_left_out():
    text = (
        "Um, yeah, so, okay, I guess we should like talk about, uh, database migrations, you know. "
        "Yeah. So database migrations are basically how you change a schema. Right, I mean, I love them."
    )
    title, keywords = name(text)
    assert title == "Database migrations"
    assert keywords[0] == "database migrations"


@pytest.mark.parametrize("text", ["So what is the what is the editor?", "We like testing of of compilers."])
def test_a_false_start_is_left_out(text):
    words = name(text)[0].lower().split()
    assert len(words) == len(set(words))


def test_neighbours_differ_even_when_they_say_the_same(bulletin):
    titles = [title for title, _ in name_stories([story(bulletin[0])] * 4)]
    assert len(set(titles)) == 4


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        (
            "Ja, also, wir reden heute über verteilte Datenbanken. Die Datenbanken sind halt schwer.",
            "Datenbanken",
        ),
        ("Kahvin hinta on noussut. Kahvin hinta nousee, koska sato oli huono.", "hinta"),
        ("Una tormenta cerró el puente de Sevilla. La tormenta dejó a oscuras a los vecinos.", "tormenta"),
        ("Наводнение закрыло мост в Казани. Наводнение началось ночью, и мост не работает.", "Наводнение"),
        ("昨天，台风登陆广东沿海地区。受台风影响，多个航班取消。", "台风"),
        ("台風が九州に上陸しました。台風の影響でフェリーが欠航しています。", "台風"),
    ],
)
def test_other_languages(text, subject):
    title, keywords = name(text)
    assert subject.lower() in title.lower()
    assert all(part in text.lower() for part in re.split("; |；", title.lower()))
    assert any(subject.lower() in keyword.lower() for keyword in keywords)


def test_scripts_may_change_within_a_programme(bulletin):
    names = name_stories([story(bulletin[4]), story("台风登陆广东沿海地区。受台风影响，航班取消。")])
    assert "Puffins" in names[0][0] and names[1][0] == "台风登陆广东沿海地区"


@pytest.mark.parametrize(("text", "title"), [("Okay.", "Okay"), ("♪ ♪", "♪ ♪"), ("42", "42"), ("好", "好")])
def test_a_story_with_no_phrase_is_named_by_what_it_has(text, title):
    assert name(text)[0] == title


def test_no_stories():
    assert name_stories([]) == []


@pytest.mark.parametrize("seed", range(40))
def test_any_text_gets_a_short_title_of_its_own_words(seed):
    rng = random.Random(seed)
    pool = ["the", "river", "On Monday", "U.S.", "Bob's", "don't", "&", "-", "(cats)", "<b>x</b>", "3.5%"]
    pool += ["why?", "İzmir", "Straße", "...", ",", "of", "um"]
    pool += ["x" * 300, "台风来了，", "“广东”", "カメラ", "ฝนตก", "😀"] * (seed % 3)
    stories = [
        [Sentence(" ".join(rng.choices(pool, k=rng.randint(1, 15)))) for _ in range(rng.randint(1, 3))]
        for _ in range(rng.choice([1, 2, 70]))
    ]
    for sentences, (title, keywords) in zip(stories, name_stories(stories), strict=True):
        said = " ".join(sentence.text for sentence in sentences).lower()
        assert 0 < len(title) <= 120 and title == title.strip() and "\n" not in title
        assert len(set(keywords)) == len(keywords) <= 5 and all(keywords)
        for word in re.findall(r"[a-z]+", " ".join([title, *keywords]).lower()):
            assert word in said


def test_threads_give_the_same_titles(bulletin):
    programmes = [[story(f"{text} Word{n}ing ends it.") for text in bulletin] for n in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(name_stories, programmes)) == list(map(name_stories, programmes))


@pytest.mark.parametrize("part", ["lexicon", "terms", "candidates"])
def test_a_model_with_an_unknown_feature_is_refused(tmp_path, part):
    folder = shutil.copytree(BUNDLED / "titles", tmp_path / "titles")
    manifest = json.loads((folder / "model.json").read_text())
    manifest["settings"]["features"][part][0] = "phase of the moon"
    (folder / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match="features"):
        name_stories([story("The bridge is closed.")], Ranker.open(folder))


def test_titlers_by_name():
    stories = [Story("Old"), Story.of(story("NATO has sent troops to Poland. They will stay a year."))]
    assert [heading.title for heading in load_titler("quick").headings(stories)] == [
        "",
        "NATO has sent troops to Poland",
    ]
    assert load_titler("none").headings(stories) == [("", (), None)] * 2
    with pytest.raises(StorysegError, match="quick, none"):
        load_titler("slow")
