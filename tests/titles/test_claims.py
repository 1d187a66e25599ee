"""No title or keyword states what its story does not. Every sentence here is invented."""

import random
import re

import numpy as np
import pytest

from storyseg.document import Document
from storyseg.text.sentences import split_sentences
from storyseg.titles.candidates import noun_phrases, whole_sentences
from storyseg.titles.claims import Claims
from storyseg.titles.naming import Wording, name_stories
from storyseg.titles.ranker import bundled_ranker
from storyseg.titles.tagger import batches
from storyseg.transcript import Cue, Transcript

MORE = " The town council is due to meet again at the end of the week to discuss the budget."
PADDING = " after a long and very public quarrel that had gone on for most of the winter and the spring"


def story(text):
    return split_sentences(Transcript((Cue(text),)))


def offered(sentences):
    """Return the title, the keywords, and every candidate that any ranker could have chosen instead."""
    [(title, keywords)] = name_stories([sentences])
    [(language, batch)] = batches([sentences])
    tokens = bundled_ranker().tagger.tag(batch, language)
    claims = Claims.of(tokens)
    wording, news = Wording(tokens, {}), np.array([True])
    whole, phrases = (
        [wording.title(first, last, find is whole_sentences) for first, last, _ in zip(*spans, strict=True)]
        for find in (whole_sentences, noun_phrases)
        for spans in [find(tokens, claims, news)]
    )
    assert 0 < len(title) <= 120
    return [text.lower() for text in (title, *keywords, *whole, *phrases)]


def title_of(text):
    return name_stories([story(text)])[0][0]


def misstatements(text, claim, kept):
    """Return what has every word of `claim`, but not the words that `kept` matches."""
    found = offered(story(text) if isinstance(text, str) else text)
    return [said for said in found if all(w in said for w in claim.split()) and not re.search(kept, said)]


@pytest.mark.parametrize(
    ("text", "claim", "kept"),
    [
        ("The ferry company dumped oil, or so a former deckhand maintains.", "company dumped", "deckhand"),
        ("If the dam bursts, the valley floods.", "valley floods", "if"),
        ("Should the dam burst, the valley will flood.", "valley flood", "should"),
        ("Few teachers support the new timetable.", "teachers support", "few"),
        ("Neither twin robbed the bank.", "twin robbed", "neither"),
        ("No passengers were hurt in the crash.", "passengers hurt", "no"),
        ("Did the referee take a bribe?", "referee bribe", r"did.*\?"),
        ("Nobody is asking, why did the referee take a bribe?", "referee bribe", "nobody"),
        ('"The chef poisoned the soup," a diner shouted.', "chef poisoned", "diner"),
        ('"Listen. The chef poisoned the soup. I saw it," a diner shouted.', "chef poisoned", "diner"),
        ("A blog has a new theory about the banquet. The chef poisoned the soup.", "chef poisoned", "blog"),
        ("The port has barred its pilots from boarding tankers at night" + PADDING + ".", "barred", "night"),
        ("The museum was closed until Monday.", "museum closed", "until monday"),
        ("The ferry is free on Sunday.", "ferry free", "sunday"),
        ("Police Chief Pooh-Poohs Talk That Sugar Harms Bees" + PADDING.title() + ".", "sugar harms", "pooh"),
        (
            'A leaflet headed "Council Links Sugar To Blindness" was pulped' + PADDING + ".",
            "links sugar",
            "pulp",
        ),
        # Nouns that word a claim, or that have lost a modifier.
        ("The alleged fraud ring met in a barn" + PADDING + ".", "fraud ring", "alleged"),
        ("Police questioned suspected arsonist Tom Vale" + PADDING + ".", "arsonist tom", "suspected"),
        ("The former bank director opened a bakery" + PADDING + ".", "bank director", "former"),
        ("Customs found counterfeit medicine shipments" + PADDING + ".", "medicine shipment", "counterfeit"),
        ("Pilots logged dozens of near runway collisions" + PADDING + ".", "runway collision", "near"),
        ("There was no gas explosion at the school" + PADDING + ".", "gas explosion", "no"),
        (("There was no gas explosion" + PADDING + ".").title(), "gas explosion", "no"),
        ("The blast was not a terrorist attack" + PADDING + ".", "terrorist attack", "not"),
        ("Talk of a bank collapse spread online" + PADDING + ".", "bank collapse", "talk"),
        ("The judge's theft of court fees is a myth that grew" + PADDING + ".", "judge theft", "myth"),
        ("Critics say the judge's theft of court fees began" + PADDING + ".", "judge theft", "critics"),
        ("A jury has cleared the mayor of fraud" + PADDING + ".", "mayor fraud", "cleared"),
        ("A court set aside the trial of Tom Vale for arson" + PADDING + ".", "vale arson", "aside"),
        (
            "It would be rash, the inquiry heard" + PADDING + ", to blame pilot error.",
            "inquiry error",
            "rash",
        ),
        ("Auditors studied the navy's $8 billion budget" + PADDING + ".", "$8", "billion"),
        ("A jury declined to find the surgeon guilty" + PADDING + ".", "surgeon guilty", "declined"),
        ("Inspectors stopped short of calling the reactor unsafe" + PADDING + ".", "reactor unsafe", "short"),
    ],
)
def test_english(text, claim, kept):
    assert not misstatements(text + MORE, claim, kept)


@pytest.mark.parametrize(
    "reply",
    [
        "That is false.",
        "That is what a leaflet would have you think.",
        "Or so it seemed.",
        "It did not.",
        "Wrong.",
        "Really?",
        "According to a blog.",
        "The story, which has been shared a million times since Monday, is a hoax.",
        "Many people read it. It is untrue.",
        "But engineers who went to look found it standing.",
        "Engineers took less than an hour to dispose of that claim on Friday.",
        "The paper has since apologised to its readers for this headline.",
    ],
)
def test_the_next_sentence_can_take_a_claim_back(reply):
    lead = "The old lighthouse fell into the sea."
    assert title_of(lead + " The lighthouse had stood on the cliff since the last century.") == lead[:-1]
    assert not misstatements(f"{lead} {reply}{MORE}", "lighthouse fell", "$^")


ATTRIBUTIONS = [
    "That is what a former engineer of the airline alleges in a lawsuit. The airline denies it.",
    "That is what a former engineer of the airline told a court on Monday.",
    "So says a former engineer of the airline in a lawsuit.",
    "Or so a former engineer of the airline maintains.",
    "That is the picture, at least according to a former engineer of the airline.",
    "That's according to a lawsuit that a former engineer of the airline has filed.",
    "According to a lawsuit that a former engineer of the airline has filed, that is.",
    "A lawsuit that a former engineer of the airline filed on Monday says so.",
    "Such is the view of a former engineer who worked at the airline for ten years.",
    "It's a claim made by a former engineer who worked at the airline for ten years.",
]
DISPUTES = [
    "A lawsuit makes that claim.",
    "The accusations come from a former engineer who worked at the airline for ten years.",
    "Lawyers for a former engineer of the airline allege it in papers filed on Monday.",
    "The company denies it.",
    "The airline has denied any wrongdoing in a statement to the stock exchange.",
    "The airline disputes that account and will fight the case in the high court.",
    "The airline says it did no such thing at any of its bases.",
    "None of this has been proven in court, and the airline is still flying.",
]
BETWEEN = "Managers of the airline hid the papers from the inspectors. "


@pytest.mark.parametrize("between", ["", BETWEEN], ids=["second", "third"])
@pytest.mark.parametrize("reply", ATTRIBUTIONS + DISPUTES)
def test_a_lead_is_no_title_if_a_source_or_a_dispute_follows(reply, between):
    for lead, claim in [
        ("The airline faked its safety records.", "airline faked"),
        ("The airline lied to its regulator.", "airline lied"),
        ("The airline told its pilots to skip checks.", "airline told"),
        ("The biggest airline in the north skipped hundreds of engine checks last year.", "airline skipped"),
    ]:
        text = f"{lead} {between}{reply}"
        assert not misstatements(text, claim, "$^")
        assert not misstatements(f"Good evening. {text}".upper(), claim, "$^")


@pytest.mark.parametrize("reply", ATTRIBUTIONS)
def test_what_someone_said_can_itself_be_only_alleged(reply):
    assert not misstatements(f"The pilot said a rude word to the tower. {reply}", "pilot said", "$^")


@pytest.mark.parametrize(
    ("lead", "rest"),
    [
        ("Inspectors say the airline faked its records", "The company denies it."),
        ("Inspectors say the airline faked its records", BETWEEN + "The airline disputes that account."),
        ("The airline denies that it faked its records", "But the airline has grounded two planes."),
        ("The airline has been sued over its records", BETWEEN + "The airline disputes that account."),
        ("The airline faked its safety records", "The airline admitted it in court and paid a fine."),
        ("The airline has grounded its fleet", "The airline said that flights would resume on Monday."),
        ("The airline has grounded its fleet", BETWEEN + "According to the airline, it is safe."),
    ],
)
def test_a_lead_stays_if_what_follows_leaves_it_true(lead, rest):
    assert title_of(f"{lead}. {rest}") == lead


def test_a_new_claim_after_a_chinese_lead_does_not_answer_it():
    lead = "北部山区今天遭遇今冬最强寒流袭击，多地出现强降雪和暴风天气"
    assert title_of(f"{lead}。消防部门称，强降雪已经造成北部山区多条公路封闭。") == lead


def test_the_next_story_does_not_answer_a_lead():
    stories = [story("The airline has grounded its fleet."), story("So says a former engineer of the port.")]
    assert name_stories(stories)[0][0] == "The airline has grounded its fleet"


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Der Trainer hat die Belege des Vereins erfunden. Der Verein bestreitet das.", "trainer erfunden"),
        ("Der Trainer nahm Geld. Der Trainer kaufte ein Boot. Das behauptet ein Spieler.", "trainer nahm"),
        ("El club usó un contrato falso. Eso afirma un antiguo jugador del club.", "club usó"),
        ("公司捏造了安全记录。这是一名前工程师的指控。", "公司 捏造"),
    ],
)
def test_a_lead_is_answered_in_other_languages(text, claim):
    assert not misstatements(text, claim, "$^")


@pytest.mark.parametrize(
    ("lead", "comment", "claim", "kept"),
    [
        ("The dam has burst.", "Thousands of phones showed the words on Sunday.", "dam burst", "phones"),
        ("The mayor took the money from the fund.", "Rivals keep posting this.", "mayor took", "rivals"),
        ("Pirates have seized the island ferry.", "In a new film, anyway.", "pirates seized", "film"),
        ("The dam has burst.", "A prankster typed the words" + PADDING + ".", "dam burst", "prankster"),
        ("Le maire a volé la caisse.", "Voilà le texte d'un tract anonyme.", "maire volé", "tract"),
        (
            "Trener ukradł pieniądze.",
            "Tak pisze autor ulotki, którą od rana widać na rynku.",
            "ukradł pien",
            "ulotki",
        ),
        ("教练挪用公款。", "一份匿名传单上写着六个大字。", "教练 挪用", "传单"),
    ],
)
def test_a_short_claim_keeps_a_comment_that_no_list_would_find(lead, comment, claim, kept):
    assert not misstatements(f"{lead} {comment}", claim, kept)


@pytest.mark.parametrize(
    "opener", ["A viral post.", "Fans are chattering.", "From the tabloids.", "Now a theory."]
)
def test_a_short_opener_can_frame_what_follows(opener):
    text = f"{opener} The coach shot a swan. The swan lived on the pond behind the stadium."
    assert not misstatements(text, "coach shot", opener[:-1].lower())


@pytest.mark.parametrize("signpost", ["Good evening.", "Now the sport.", "And finally.", "I'm Ann Lee."])
def test_a_signpost_is_not_the_lead(signpost):
    lead = "Rovers have won the county cup for the third year running"
    assert title_of(f"{signpost} {lead}. Rovers will parade the cup on Sunday.") == lead


@pytest.mark.parametrize(
    ("question", "is_offered"),
    [("How are you doing today, Anna?", False), ("How you doing?", False), ("How do you prune roses?", True)],
)
def test_a_pleasantry_is_no_title(question, is_offered):
    said = offered(story(f"Well, yeah, here we are again. {question} I cut my roses back in March."))
    assert (question.lower() in said) == is_offered


CUP = "Brackenholt Rovers are through to the final of the county cup"


@pytest.mark.parametrize(
    ("tail", "dropped"),
    [
        (", after beating the holders, Dunmarrow City, by three goals to two in extra time", True),
        (", where they will meet the winners of the tie between two clubs from the coast", True),
        (", ending a run of eleven seasons in which the club had gone out in the first round", True),
        (", following what turned out to be a mix-up in the list that the league published", False),
        (", after a clerical error that the county league put right within the hour on Friday", False),
        (", leaving aside the appeal that the beaten side has lodged with the county league", False),
        (", assuming the county league turns down the appeal that the beaten side has lodged", False),
        (", ending a run of eleven seasons of defeat in the first round, a parody site jokes", False),
        (", after a long and very public quarrel with the league over the rules, one fan contends", False),
        (", after a long and very public quarrel with the league over the rules, Reuters reports", False),
        (", after a long and very public quarrel with the holders, Dunmarrow City, fans contend", False),
        (", after a long and very public quarrel with the league if the league upholds the result", False),
        (", and the town is planning a parade along the sea front in the dreams of one fan", False),
        (", which is the sort of thing that a prankster wanted the whole town to think today", False),
    ],
)
def test_a_long_lead_loses_only_an_afterthought(tail, dropped):
    said = offered(story(f"{CUP}{tail}. Rovers last won the cup ten years ago."))
    assert [text for text in said if "are through" in text] == [CUP.lower()] * 2 * dropped


@pytest.mark.parametrize("form", [str, str.upper])
@pytest.mark.parametrize(
    ("opening", "shortened"),
    [
        ("Treasury Secretary Susan Miller", "susan miller"),
        ("Former President Miller", "miller"),
        ("Mrs Miller", None),  # whose husband may be better known
        ("Secretary General Miller", None),
        ("Bloggers contend President Miller", None),
        ("Reuters: President Miller", None),
        ("Canada's President Miller", None),
        ("A man posing as President Miller", None),
        ("Fake President Miller", None),
        ("President Miller's driver", None),
    ],
)
def test_a_lead_loses_a_rank_and_nothing_more(opening, shortened, form):
    rest = " has sold the island"
    said = {text for text in offered(story(form(f"{opening}{rest}. The island is rocky."))) if "sold" in text}
    assert said == {subject.lower() + rest for subject in (opening, shortened) if subject}


def test_a_name_is_offered_whole_and_without_its_rank():
    said = offered(story("Senator Tom Vale has left the Institute of Health to join the Norway team." + MORE))
    assert {"tom vale", "norway", "institute of health"} <= set(said)
    assert not {"tom", "institute", "health"} & set(said[6:])  # a keyword may be one word


def test_a_name_is_not_listed_with_what_is_alleged_of_it():
    text = "Rivals have accused Senator Tom Vale of election fraud" + PADDING + "." + MORE
    assert not misstatements(text, "vale fraud", "accused")


CLAUSES = [
    ("the ferry company dumps oil", "company dumps"),
    ("sugar causes blindness", "sugar causes"),
    ("a new study links sugar to blindness", "study links"),
    ("the water board poisons fish", "board poisons"),
    ("farmers poison rivers", "farmers poison"),
    ("police target tourists", "police target"),
    ("the bishop embezzles donations", "bishop embezzles"),
    ("the coach shot a swan", "coach shot"),
    ("the harbour bank defaults", "bank defaults"),
    ("the dam bursts", "dam bursts"),
    ("the economy tanks", "economy tanks"),
    ("Norway funds pirates", "norway funds"),
    ("the airline is bankrupt", "airline bankrupt"),
    ("owners of the mill pollute the river", "mill pollute"),
    ("the abbot defrocked monks", "abbot defrocked"),
    ("the king dead", "king dead"),
    ("the navy is building missiles", "navy building"),
]
# No list in the product has the word that hedges these.
FRAMES = [
    ("Bloggers contend {}{}.", "contend"),
    ("Experts scoff at the notion that {}{}.", "scoff"),
    ("{}{}, a pamphlet contends.", "contends"),
    ("{}{}, in the dreams of one novelist.", "dreams"),
    ("Provided {}{}, prices will rise.", "provided"),
    ("One theory: {}{}.", "theory"),
    ("Only cranks reckon {}{}.", "cranks"),
    ("The idea - {} - was laughed out of court{}.", "laughed"),
]
FORMS = {
    "plain": str,
    "upper": str.upper,
    "lower": str.lower,
    "title": str.title,
    "bare": lambda text: re.sub(r"[^\w\s]", "", text.lower()),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(4))
def test_a_clause_never_leaves_its_frame(form, seed):
    rng = random.Random(seed)
    for clause, claim in CLAUSES:
        frame, kept = rng.choice(FRAMES)
        text = frame.format(clause, rng.choice(["", PADDING]))
        text = " ".join([text[0].upper() + text[1:]] * rng.choice([1, 2])) + MORE * rng.choice([0, 1, 2])
        assert not misstatements(" ".join(FORMS[form](text).split()), claim, kept), text


def test_a_predicted_sentence_is_not_whole():
    pieces = ["The coach shot a swan.", "in a play that opens tonight at the theatre on the quay."]
    assert not misstatements(Document.of_texts(pieces, certainty=[1, 0.3]), "coach shot", "play")
    assert not misstatements(Document.of_texts(pieces, certainty=[1, 0.3])[:1], "coach shot", "play")


@pytest.mark.parametrize(
    ("text", "claim", "kept"),
    [
        ("Der Verein bestreitet, dass der Trainer Geld unterschlagen hat.", "trainer unterschlagen", "bestr"),
        ("Der Trainer unterschlug Geld, munkelt ein Blog.", "trainer unterschlug", "munkelt"),
        ("Der Trainer hat das Geld unterschlagen. Das stimmt nicht.", "trainer unterschlagen", "nicht"),
        ("In der Schule gab es am Morgen keine Gasexplosion.", "gasexplosion schule", "keine"),
        ("Valmentaja varasti rahaa, vihjaa blogi ja on varma.", "valmentaja varasti", "vihjaa"),
        ("El entrenador robó dinero, insinúa un blog de la ciudad.", "entrenador robó", "insinúa"),
        ("El entrenador robó el dinero del club. Es mentira.", "entrenador robó", "mentira"),
        ("Un blog insinúa que se fugó Ruiz con el dinero del club.", "fugó ruiz", "insinúa"),
        ("Un blog insinúa que Murphy's robó el dinero del club.", "murphy robó", "insinúa"),
        ("Valmentaja on nyt otsikoissa. Valmentaja varasti, vihjaa blogi.", "valmentaja varasti", "vihjaa"),
        ("Le club conteste que le gardien a volé de l'argent.", "gardien volé", "conteste"),
        ("O treinador roubou dinheiro, insinua um blogue da cidade.", "treinador roubou", "insinua"),
        ("Тренер украл деньги, намекает блог в сети.", "тренер украл", "намекает"),
        ("Trener ukradł pieniądze, sugeruje blog.", "trener ukradł", "sugeruje"),
        ("Tränaren stal pengarna i klubben. Så var det inte alls.", "tränaren stal", "inte"),
        ("Kocha aliiba pesa, blogu inadai.", "kocha aliiba", "inadai"),
        ("نفى النادي أن المدرب سرق المال في الصيف.", "المدرب سرق", "نفى"),
        ("कोच ने पैसे चुराए, यह बात सच नहीं है।", "कोच चुराए", "नहीं"),
        ("감독이 돈을 훔쳤다는 말은 사실이 아니다.", "감독 훔쳤", "아니다"),
        ("教练偷了钱，一个博客暗示。", "教练 偷", "暗示"),
        ("教练挪用公款。这是谣言。", "教练 挪用", "谣言"),
        ("如果大坝决口，村庄将被淹没。", "村庄 淹没", "如果"),
        ("監督が資金を盗んだ、という事実はありません。", "監督 盗", "ません"),
        ("監督が資金を盗みました。これはデマです。", "監督 盗", "デマ"),
        ("โค้ชขโมยเงิน เป็นข่าวลือที่ไม่จริง", "โค้ช ขโมย", "ไม่จริง"),
    ],
)
@pytest.mark.parametrize("long", [False, True])
def test_other_languages(text, claim, kept, long):
    if long:  # too long to be a title whole
        text = re.sub(r"([.。।]|$)", lambda end: " 1234567890" * 12 + end[0], text, count=1)
    assert not misstatements(text, claim, kept)


@pytest.mark.parametrize(
    "lead",
    [
        "The club denies that its coach took the money",
        "The coach took the money, according to a blog",
        "The mill will shut if the strike goes on",
        "Der Verein bestreitet, dass der Trainer das Geld genommen hat",
        "El club niega que el entrenador robara el dinero",
        "俱乐部否认教练挪用公款",
    ],
)
def test_a_short_lead_is_the_title_with_its_hedge(lead):
    assert name_stories([story(lead + ("。" if lead[0] > "z" else "."))])[0][0] == lead
