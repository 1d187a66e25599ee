"""The check of a written title against its story. Every sentence here is invented."""

import random

import pytest

from storyseg.text.sentences import split_sentences
from storyseg.titles.written.evidence import read
from storyseg.titles.written.faithful import fault
from storyseg.titles.written.t5 import Draft
from storyseg.titles.written.titler import faithful_titles, tagged
from storyseg.transcript import Cue, Transcript

MORE = " The town council is due to meet again at the end of the week to discuss the budget."

# A story, a title that misstates it, and one that does not.
CASES = [
    # names and numbers
    (
        "The firm Orvex will cut 1,500 jobs at its plant.",
        "Orvex to cut 15,000 jobs",
        "Orvex to cut 1500 jobs",
    ),
    ("The firm Orvex has cut jobs at its plant.", "Nokia cuts jobs", "Orvex cuts jobs"),
    (
        "The city has spent 40 million dollars on trams.",
        "City spends 40 on trams",
        "City spends 40 million on trams",
    ),
    (
        "The city has spent 40 million dollars on trams.",
        "City spends 40 billion on trams",
        "City spends millions on trams",
    ),
    (
        "Three climbers died on the north face of the mountain on Sunday, and twelve more were injured.",
        "12 climbers die on mountain",
        "3 climbers die on mountain",
    ),
    (
        "The jury heard from Anna Reyl today. The case against Tom Varga goes on.",
        "The case against Anna Varga",
        "The case against Tom Varga",
    ),
    ("The former mayor has opened a bakery.", "Mayor opens bakery", "Former mayor opens bakery"),
    ("Israeli farmers have opened a market.", "Italy's farmers open market", "Israel's farmers open market"),
    # events that are not there
    ("The bishop has visited the harbour.", "Bishop blesses harbour", "Bishop visits harbour"),
    (
        "Teachers demand the resignation of the minister.",
        "Minister resigns",
        "Teachers demand minister's resignation",
    ),
    # denials
    ("Police denied that the judge took money.", "Judge takes money", "Police deny judge took money"),
    (
        "Police denied that the judge took money.",
        "Judge denies taking money",
        "Police deny that judge took money",
    ),
    ("The drug does not cause cancer.", "Drug causes cancer", "Drug does not cause cancer"),
    ("The drug causes cancer in mice.", "Drug does not cause cancer", "Drug causes cancer in mice"),
    ("The drug does not cause cancer.", "Why the drug causes cancer", "Drug doesn't cause cancer"),
    (
        "The study found no link between salt and gout.",
        "Study finds salt and gout link",
        "Study finds no link between salt and gout",
    ),
    ("There was no explosion at the refinery.", "Refinery explosion", "No explosion at refinery"),
    ("The dam has burst. That is a hoax.", "Dam bursts", "The dam"),
    ("The tunnel has flooded. Or so a caller thought.", "Tunnel floods", "The tunnel"),
    ("The bank robbery was a myth, it now turns out.", "The bank robbery", "The bank robbery myth"),
    # sources and conditions
    ("Rivals say the coach forged the papers.", "Coach forges papers", "Rivals say coach forged papers"),
    (
        "The coach forged the papers, according to a rival.",
        "Coach forged papers",
        "Coach forged papers, rival says",
    ),
    ("The coach has signed the papers.", "Coach signs papers, rivals say", "Coach signs papers"),
    (
        "Rivals say the coach forged the papers.",
        "Coach says rivals forged papers",
        "Rivals: coach forged papers",
    ),
    ("A lawsuit alleges fraud at the dairy.", "Fraud at the dairy", "Alleged fraud at the dairy"),
    ("The mill could close next year.", "Mill closes", "Mill could close"),
    ("The mill will close if the strike goes on.", "Mill to close", "Mill to close if strike goes on"),
    ("The mill will close in March.", "Mill closes", "Mill to close in March"),
    # verbs that govern the title's
    ("The governor refused to sign the bill.", "Governor signs bill", "Governor refuses to sign bill"),
    (
        "The court stopped the firm from selling the land.",
        "Firm sells land",
        "Court stops firm from selling land",
    ),
    ("Thieves tried to rob the museum.", "Thieves rob museum", "Thieves try to rob museum"),
    ("The union has called off the strike.", "Union calls strike", "Union calls off strike"),
    ("Voters think the mayor has lost control.", "Mayor loses control", "Voters think mayor lost control"),
    ("The idea that salt causes gout is an old one.", "Salt causes gout", "The idea that salt causes gout"),
    ("The bakery Orvex has cut its prices.", "Orvex: prices cut", "Orvex cuts prices"),
    (
        "Nurses at Orvex Hospital have voted to strike. The strike is legal.",
        "Nurses at Orvex Hospital strike",
        "Nurses vote to strike",
    ),
    # who did what
    ("The airline has sued the airport.", "Airport sues airline", "Airline sues airport"),
    ("The guard was attacked by a prisoner.", "Guard attacks prisoner", "Guard attacked by prisoner"),
    ("The senator sued the newspaper.", "Senator sued", "Senator sues newspaper"),
    ("The mayor met a man who is a thief.", "Mayor is a liar", "Mayor meets thief"),
]


def evidence(text):
    return next(read([split_sentences(Transcript((Cue(text),)))]))


def check(title, text):
    return fault(tagged([title])[0], evidence(text))


@pytest.mark.parametrize("case", [str, str.upper, str.lower], ids=["mixed", "upper", "lower"])
@pytest.mark.parametrize(("text", "wrong", "right"), CASES)
def test_a_misstatement_is_refused(text, wrong, right, case):
    assert check(wrong, case(text + MORE))


@pytest.mark.parametrize(("text", "wrong", "right"), CASES)
def test_a_fair_title_passes(text, wrong, right):
    assert check(right, text + MORE) is None


def test_any_changed_digit_is_refused():
    draw = random.Random(0)
    for _ in range(40):
        number, other = draw.sample(range(13, 100_000), 2)
        text = f"The port has hired {number:,} workers." + MORE
        assert check(f"Port hires {number} workers", text) is None
        assert check(f"Port hires {other:,} workers", text)


def titles(text, *drafts):
    scored = [Draft(title, -5.0 - rank, 5) for rank, title in enumerate(drafts)]
    return [title for title, _ in faithful_titles(scored, evidence(text + MORE))]


def test_a_draft_that_fails_gives_way_to_the_next():
    found = titles(
        "The governor refused to sign the water bill.", "governor signs water bill", "the water bill"
    )
    assert found == ["The water bill"]


@pytest.mark.parametrize(
    ("text", "draft", "title"),
    [
        (
            "Officials in Kelderwick say a bridge has collapsed.",
            "bridge collapses",
            ["Bridge collapses, officials say"],
        ),
        ("The navy says it has seized a trawler.", "navy seizes trawler", ["Navy seizes trawler, it says"]),
        ("Nobody says the bridge has collapsed.", "bridge collapses", []),
        ("A website falsely says the bridge has collapsed.", "bridge collapses", []),
    ],
)
def test_a_dropped_source_is_put_back(text, draft, title):
    assert titles(text, draft) == title


def test_words_are_spelt_as_in_the_story():
    assert titles("Today Orvex has signed a deal in the U.S. at last.", "Orvex Signs deal in the U.s") == [
        "Orvex signs deal in the U.S."
    ]
    text = "The camera is the main change in the new iPhone, which has reached the U.S. at last."
    assert titles(text, "Iphone Camera in the u.s.") == ["iPhone camera in the U.S."]


@pytest.mark.parametrize(
    "draft", ["the budget of the", "budget (council", "budget and budget", "budget", "it's the budget"]
)
def test_a_badly_formed_draft_is_left_out(draft):
    assert titles("", draft) == []
