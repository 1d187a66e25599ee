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
    (
        "The port has paid 40 million euros for a crane.",
        "Port pays $40 million for crane",
        "Port pays €40 million for crane",
    ),
    ("The port has paid £900 for a crane.", "Port pays $900 for crane", "Port pays £900 for crane"),
    (
        "Up to 700 posts are at risk at the mill.",
        "700 posts at risk at mill",
        "Up to 700 posts at risk at mill",
    ),
    (
        "Fewer than 20 percent of farmers oppose the levy.",
        "20% of farmers oppose levy",
        "Fewer than 20% of farmers oppose levy",
    ),
    ("The lake has cooled to minus 4 degrees.", "Lake cools to 4 degrees", "Lake cools to minus 4 degrees"),
    ("Rents fell by 15 percent in the spring.", "Rents fall to 15 percent", "Rents fall 15 percent"),
    ("The port hired a pilot on Monday.", "Port hires pilot on Tuesday", "Port hires pilot on Monday"),
    (
        "The port hired forty pilots last year.",
        "Port hires pilots this year",
        "Port hired 40 pilots last year",
    ),
    ("Peru has shut its border with Chile.", "Border in Chile", "Peru shuts border with Chile"),
    ("A trawler nearly rammed a yacht.", "Trawler rams yacht", "Trawler nearly rams yacht"),
    ("The bank Orvex has praised its rival Talmo.", "Orvex joins Talmo", "Orvex praises Talmo"),
    ("The trust has planted a million oaks.", "Trust plants millions of oaks", "Trust plants a million oaks"),
    (
        "Canada has 400 cases of mumps. Most are in Quebec.",
        "400 cases of mumps in Quebec",
        "400 cases of mumps in Canada",
    ),
    # events that are not there
    ("The bishop has visited the harbour.", "Bishop blesses harbour", "Bishop visits harbour"),
    (
        "Teachers demand the resignation of the minister.",
        "Minister resigns",
        "Teachers demand minister's resignation",
    ),
    ("The minister refused to resign.", "Minister resigns", "Minister refuses to resign"),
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
    (
        "Police denied that the judge lied to the court.",
        "Judge lied to court",
        "Police deny judge lied to court",
    ),
    (
        "The dairy faked its test results. That is the claim of a rival.",
        "Dairy fakes test results",
        "The dairy",
    ),
    (
        "The poet Anna Reyl is dead. That was the word on Sunday. It was a hoax.",
        "Poet Anna Reyl dead",
        "Anna Reyl",
    ),
    ("The judge didnt take the money.", "Judge takes money", "Judge does not take money"),
    (
        "A website falsely says the dairy poisoned the river. The dairy has hired lawyers.",
        "Dairy hires lawyers over poisoning",
        "Dairy hires lawyers",
    ),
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
    ("Rivals say the coach lied to the club.", "Coach lied to club", "Rivals say coach lied to club"),
    (
        "Peru owes Chile a large sum, a tribunal ruled.",
        "Peru owes Chile large sum",
        "Tribunal: Peru owes Chile large sum",
    ),
    (
        "Rebels have seized the port, state radio claimed.",
        "Rebels seize state port",
        "Rebels seized port, radio claims",
    ),
    ("In the view of the union, the budget robs nurses.", "Budget robs nurses", "The budget"),
    (
        "The jockey is said to have gambled on races.",
        "Jockey's gambling on races",
        "Jockey allegedly gambled on races",
    ),
    (
        "The mill stays open as long as prices hold.",
        "Mill stays open",
        "Mill stays open as long as prices hold",
    ),
    ("The city is considering a ban on scooters.", "Ban on scooters", "City considers ban on scooters"),
    (
        "Does salt make children restless? Many parents worry about it at every meal.",
        "Salt makes children restless",
        "Does salt make children restless?",
    ),
    (
        "Is the wool market about to collapse? Traders in the north are divided.",
        "Wool market collapse",
        "The wool market",
    ),
    (
        "The hotel underpaid its cooks for years, union leaders maintain.",
        "Hotel underpaid cooks",
        "The hotel",
    ),
    (
        "Doctors urged the city to abolish fares on buses.",
        "Abolishing fares on buses",
        "Doctors urge city to abolish fares",
    ),
    (
        "The supermarket underpaid its cleaners, union leaders maintain.",
        "Supermarket underpaid cleaners",
        "The supermarket",
    ),
    (
        "Doctors urged the government to ban vapes in schools.",
        "Ban on vapes in schools",
        "Doctors urge government to ban vapes",
    ),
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
    (
        "The son of the bishop was arrested for theft.",
        "Bishop arrested for theft",
        "Bishop's son arrested for theft",
    ),
    (
        "The bishop's son was arrested for theft.",
        "Bishop arrested for theft",
        "Son of bishop arrested for theft",
    ),
    ("A driver for Senator Reyl has been jailed.", "Senator Reyl jailed", "Driver for Senator Reyl jailed"),
    ("The bishop resigned on Monday. His office is closed.", "Bishop's office resigns", "Bishop resigns"),
    (
        "Kelder City sacked their coach. Kelder United kept theirs.",
        "Kelder United sack coach",
        "Kelder City sack coach",
    ),
    ("Ghana were beaten by Chile in the final.", "Ghana, Chile beaten in final", "Ghana beaten by Chile"),
    ("The farmers waited while soldiers burned the barn.", "Farmers burn barn", "Soldiers burn barn"),
    (
        "Rebels have seized the port, a newspaper claimed.",
        "Rebels claim port",
        "Rebels seized port, newspaper claims",
    ),
    (
        "Ninety thousand people marched in Porto. Police arrested nine.",
        "Police arrest ninety thousand",
        "Police arrest 9",
    ),
    ("The pier closed in 1990 and will reopen in 2040.", "Pier closes in 2040", "Pier closed in 1990"),
    (
        "The climber who was reported missing has come home.",
        "Climber reported missing",
        "The missing climber",
    ),
    ("The port plans to demolish the old pier.", "Port demolishes old pier", "Port to demolish old pier"),
    (
        "The regulator stopped short of fining the company.",
        "Regulator stops fining company",
        "Regulator stops short of fining company",
    ),
    (
        "The actor pleaded not guilty to theft.",
        "Actor not guilty of theft",
        "Actor pleads not guilty to theft",
    ),
    (
        "A journal has withdrawn a study which found that tea cures gout.",
        "Tea cures gout",
        "Study of tea and gout",
    ),
    ("Last week I joked that Orvex bought Talmo.", "Orvex's buying Talmo", "Orvex and Talmo"),
    ("Rivals say the coach doped his runners.", "Coach 'doped' runners", "Rivals say coach doped runners"),
    ("Ghana lost to Chile on Sunday. Chile now leads the group.", "Chile leads Ghana", "Chile leads group"),
    ("Rents rose in Chile and fell in Peru.", "Rents rise in Chile, Peru", "Rents rise in Chile"),
    ("A thief was chased off by a goose.", "Thief chased off goose", "Thief chased off by goose"),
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


def test_a_common_word_loses_the_models_capital():
    assert titles("A court has rejected the appeal of a nurse.", "Court rejects Nurse's appeal") == [
        "Court rejects nurse's appeal"
    ]
    assert titles("", "Council to Discuss budget") == ["Council to discuss budget"]


def test_a_name_that_lost_a_letter_is_refused():
    assert titles("The chess final was in İzmir.", "Chess final in Zmir", "Chess final in Izmir") == [
        "Chess final in İzmir"
    ]


@pytest.mark.parametrize(
    "draft", ["the budget of the", "budget (council", "budget and budget", "budget", "it's the budget"]
)
def test_a_badly_formed_draft_is_left_out(draft):
    assert titles("", draft) == []
