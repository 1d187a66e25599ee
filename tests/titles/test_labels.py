"""Intro, Outro and Sponsor, on invented programmes."""

import random
import re

import pytest

import storyseg
from storyseg.document import Document
from storyseg.live.stream import LiveSegmenter
from storyseg.story import Result, Story, slices
from storyseg.titles.label_cues import Cues, cues_of
from storyseg.titles.labels import Place, find_labels, labelled_headings
from storyseg.titles.tags import LANGUAGES
from storyseg.titles.titler import Heading, QuickTitler
from storyseg.transcript import Cue, Opening

FLOOD = """Flood water has closed the harbour bridge after two days of heavy rain. Engineers say that two of
its piers have moved. The ferry will carry cars until they have been repaired, which may take until March."""
STRIKE = """Nurses at the county hospital have voted to strike. Their union says that the pay offer is below
inflation, and that the wards are short of staff."""
BRIEF = "The harbour bridge has closed after a flood."
COMPOST = """Compost needs brown and green matter in equal parts. I turn my heap once a week, and I keep it as
damp as a sponge. If it smells, there is too little air in it. """
WELCOME = """Hello and welcome to Potting Shed, the podcast for people with small gardens. I'm Ida Marsh.
In this episode we're going to talk about compost. Let's get into it."""
CREDITS = """That's it for this week. This episode was produced by Tom Reed, with music by the Larks.
Please leave us a review. Thanks for listening, and see you next time."""
ADVERT = """This episode is brought to you by Blue Heron. Are you tired of leaking boots? Blue Heron makes
boots that last for ten years. Go to blueheron.com slash shed and use the code SHED for 20% off."""
SECOND_ADVERT = """We are sponsored by Fernly, the app that knows your plants. Fernly tells you when to water
them. Start a free trial at getfernly.com."""
STYLES = {
    "as written": str,
    "capitals": str.upper,
    "bare": lambda text: re.sub(r"[.,?]$", "", text.lower().replace(",", "")).replace(".com", " dot com"),
}


def programme(*texts, kinds=(), style=str, **fields):
    stories = [re.split(r"(?<=[.?।]) |(?<=。)(?=.)", " ".join(text.split())) for text in texts]
    document = Document.of_texts([style(sentence) for story in stories for sentence in story])
    parts = slices(document, [sum(map(len, stories[:at])) for at in range(len(stories))])
    kinds = kinds or ["story"] * len(parts)
    return Result(tuple(Story.of(part, kind=kind, **fields) for part, kind in zip(parts, kinds, strict=True)))


def between(text, kind="story", style=str):
    return find_labels(programme(WELCOME, text, STRIKE, kinds=["story", kind, "story"], style=style))[1]


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_a_podcast_gets_each_label(style):
    result = programme(WELCOME, COMPOST, ADVERT, COMPOST, CREDITS, style=style)
    assert find_labels(result) == ["Intro", "", "Sponsor: Blue Heron", "", "Outro"]


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize(
    "text",
    [
        "Good evening. I'm Ann Lee.",
        "Welcome to Potting Shed.",
        "You're listening to Radio Westmarrow.",
        "Good morning. This is Harbour News. I'm Ann Lee, and here are the headlines.",
        f"{BRIEF} And nurses vote to strike. Good morning. I'm Ann Lee, and here are today's top stories.",
        "Hey everyone, welcome back to the channel. In this video I'm going to show you how to prune a rose.",
        "This week we'll talk about bees. Our guest is Sam Oak, who keeps forty hives. Thanks for having me.",
    ],
)
def test_a_greeting_is_an_intro(text, style):
    assert find_labels(programme(text, FLOOD, STRIKE, style=style)) == ["Intro", "", ""]


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize("kind", ["story", "other"])
@pytest.mark.parametrize(
    "text",
    [
        f"Good morning, I'm Ann Lee. {FLOOD}",
        f"Good morning, I'm Ann Lee. {BRIEF}",
        "Good evening, the harbour bridge has collapsed and three people are missing.",
        f"Good evening and welcome to the news at six. I'm Ann Lee. Here are our top stories. {FLOOD}",
        f"Hello and welcome to the Harbour News podcast. I'm Ann Lee. {FLOOD}",
        f"Good morning. {FLOOD} I'm Ann Lee. This is Harbour News.",
        f"{FLOOD} I'm Ann Lee. This is Harbour News.",
        f"Good morning. {FLOOD} Let's get to it.",
        f"{WELCOME} {COMPOST * 3}",
        f"Welcome to Potting Shed. I'm Ida Marsh. Today we talk about compost. {COMPOST * 5}",
        f"{WELCOME} {COMPOST * 40} That's all for this episode.",
        f"{WELCOME} {FLOOD} {STRIKE}",
        "Good evening and welcome, everyone. The minutes are approved. We have voted to sell the old depot.",
        "The mayor said that she would welcome back the ferry, and that it was a good morning for the town.",
    ],
)
def test_a_first_story_keeps_its_title(text, kind, style):
    assert find_labels(programme(text, STRIKE, kinds=[kind, "story"], style=style)) == ["", ""]


def test_an_intro_may_follow_an_advert_headlines_or_a_jingle():
    assert find_labels(programme(ADVERT, WELCOME, COMPOST)) == ["Sponsor: Blue Heron", "Intro", ""]
    kinds = ["teaser", "other", "story"]
    assert find_labels(programme(BRIEF, "Good evening. I'm Ann Lee.", FLOOD, kinds=kinds)) == [
        "",
        "Intro",
        "",
    ]
    jingle, rest = "Spades up, boots on, dig dig dig.", f"Welcome to Potting Shed. {COMPOST * 9}"
    assert find_labels(programme(jingle, rest, kinds=["other", "story"])) == ["Intro", ""]
    assert find_labels(programme(jingle, rest)) == ["", ""]


def test_a_slogan_may_follow_a_station_identification():
    ident = "You're listening to Radio Westmarrow, the voice of the north coast."
    assert find_labels(programme(ident, FLOOD, kinds=["other", "story"])) == ["Intro", ""]


def test_an_intro_that_goes_on_to_its_sponsor_is_an_intro():
    assert find_labels(programme(f"{WELCOME} {ADVERT}", COMPOST)) == ["Intro", ""]
    assert find_labels(programme(f"Hello everybody. {ADVERT}", COMPOST)) == ["Sponsor: Blue Heron", ""]


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize(
    "text",
    [
        "Good night.",
        """This podcast was produced and recorded by Tom Reed at the Larkspur studio, and edited by Sam Oak.
        The views expressed are those of our guests, and none of them is medical advice.""",
        "That's all from us. Our next bulletin is at eight. Goodbye.",
        "Thanks for watching. If you enjoyed this video, subscribe, and I'll see you in the next one.",
        "Potting Shed is produced by Tom Reed and edited by Sam Oak. Our theme music is by the Larks.",
    ],
)
def test_a_farewell_is_an_outro(text, style):
    assert find_labels(programme(FLOOD, STRIKE, text, style=style)) == ["", "", "Outro"]


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize("kind", ["story", "other"])
@pytest.mark.parametrize(
    "text",
    [
        f"{FLOOD} That's the news. Thanks for listening. Good night.",
        f"{BRIEF} Good night.",
        f"{BRIEF} That's the news. Thanks for listening.",
        f"{COMPOST} {CREDITS}",
        "That's the news. Now the weather. Rain will clear by noon, and a gale is due tonight. Good night.",
        "Fans said goodbye to the old stadium on Sunday.",
        "The prize for best film went to Tide, which was produced by Tom Reed with music by the Larks.",
    ],
)
def test_a_last_story_keeps_its_title(text, kind, style):
    assert find_labels(programme(STRIKE, text, kinds=["story", kind], style=style)) == ["", ""]


def test_an_outro_may_come_before_an_advert():
    assert find_labels(programme(FLOOD, CREDITS, ADVERT)) == ["", "Outro", "Sponsor: Blue Heron"]


def test_greetings_and_farewells_count_only_at_the_ends():
    assert find_labels(programme(COMPOST * 6, WELCOME, CREDITS, STRIKE)) == [""] * 4
    excerpt = programme(WELCOME, FLOOD, CREDITS)
    assert find_labels(excerpt, Place(opening=STRIKE)) == ["", "", "Outro"]
    assert find_labels(excerpt, Place(ends=False)) == ["Intro", "", ""]


@pytest.mark.parametrize("text", [WELCOME, ADVERT, CREDITS])
def test_a_programme_of_one_story_has_no_label(text):
    assert find_labels(programme(text)) == [""]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Support for this podcast comes from Larkspur Bank, which lends to farmers.", "Larkspur Bank"),
        ("Today's sponsor is SeedBox. SeedBox sends you new seeds every month.", "SeedBox"),
        ("This show is brought to you by our friends at Field of Ferns.", "Field of Ferns"),
        ("This show is brought to you by Mott & Sons. Mott & Sons sharpen any spade.", "Mott & Sons"),
        ("Support for this show comes from the Ada B. Lark Foundation.", "Ada B. Lark Foundation"),
        ("This show is brought to you by McKinnon's.", "McKinnon's"),
        ("This show is brought to you by Fernly, Blue Heron and SeedBox.", "Fernly, Blue Heron, SeedBox"),
        ("This show is brought to you by Fernly Do you kill plants? Fernly can help.", "Fernly"),
        ("With Fernly, no plant goes dry. Get 10% off Fernly at getfernly.com slash shed.", "Fernly"),
        (
            "Fernly waters your plants. Try Fernly for free. Thanks to Fernly for sponsoring this show.",
            "Fernly",
        ),
        ("Our sponsor is Fernly. Visit pottingshed.com slash fernly for a free trial.", "Fernly"),
        (f"{ADVERT} {SECOND_ADVERT}", "Blue Heron, Fernly"),
        ("this show is sponsored by vx2 the tea for gardeners get 10% off vx2 today", "VX2"),
        ("THIS SHOW IS SPONSORED BY LARKSPUR BANK. TERMS APPLY.", "Larkspur Bank"),
    ],
)
def test_an_advert_is_named_by_its_own_words(text, names):
    assert between(text) == f"Sponsor: {names}"


@pytest.mark.parametrize(
    "text",
    [
        "This show is brought to you by a company that makes very good boots.",
        "this show is brought to you by warm socks keep your feet dry all winter",
        "This show is brought to you by Potting Shed. Get 10% off at pottingshed.com.",
        "This show is brought to you by Ida Marsh. Use the code IDA for 10% off.",
    ],
)
def test_a_name_that_is_unsure_or_the_shows_own_is_left_out(text):
    assert between(text) == "Sponsor"


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize(
    "text",
    [
        "The bill is sponsored by Senator Reed. Support for the bill comes from both parties.",
        "Our sponsor, Larkspur Bank, has agreed to pay for the new kit. The treasurer will write to them.",
        "Shops are offering 50% off and free shipping this week, as sales at Larkspur.com have fallen.",
        "The council has opened a shelter at the school. For more details, go to harbour.org slash flood.",
        """The regulator has fined a podcast for hiding its adverts. Its host never said "this episode is
        brought to you by Fernly", although she was paid. The regulator says that listeners must be told,
        and that it will look at forty other shows this year.""",
        "This show is brought to you by listeners like you. Join us at patreon.com slash shed.",
        "Please subscribe to the show, and go to pottingshed.com slash join for a free trial of our club.",
        f"{FLOOD} {STRIKE} {ADVERT}",
        f"{ADVERT} {FLOOD} {STRIKE}",
        f"{BRIEF} {BRIEF} Support for this podcast comes from Fernly.",
    ],
)
def test_a_story_that_only_resembles_an_advert_keeps_its_title(text, style):
    assert between(text, style=style) == ""


def test_the_kind_needs_words_to_confirm_it_unless_a_person_set_it():
    pitch = "Sore back? Try Limberol. Only Limberol works all day. Ask your doctor about Limberol."
    assert [between(pitch, kind) for kind in ("story", "commercial")] == ["", "Sponsor: Limberol"]
    assert between(FLOOD, "commercial") == ""
    assert between("Shops are offering 50% off and free shipping, as sales have fallen.", "commercial") == ""
    assert between(f"{FLOOD} For details, go to council.org slash flood.", "commercial") == ""
    set_by_hand = programme(WELCOME, FLOOD, kinds=["story", "commercial"], edited=frozenset(["kind"]))
    assert find_labels(set_by_hand) == ["", "Sponsor"]
    assert find_labels(programme(WELCOME, ADVERT, edited=frozenset(["title"]))) == ["", ""]


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (
            "Hallo und willkommen zu einer neuen Folge.|Der Fluss ist über die Ufer getreten, und die Brücke"
            " ist zu.|Diese Folge wird präsentiert von Farnwerk.|Das war's für heute. Tschüss.",
            "Intro||Sponsor: Farnwerk|Outro",
        ),
        (
            "Hola y bienvenidos a un nuevo episodio.|El río se ha desbordado y el puente de la ciudad está"
            " cerrado.|Este episodio está patrocinado por Helecho.|Gracias por escuchar. Hasta la próxima.",
            "Introducción||Patrocinador: Helecho|Despedida",
        ),
        (
            "Bonjour et bienvenue dans ce podcast.|Le pont de la ville est fermé et les routes sont sous"
            " l'eau.|Cet épisode est sponsorisé par Fougère.|Merci de votre écoute. À bientôt.",
            "Introduction||Sponsor : Fougère|Générique de fin",
        ),
        (
            "Olá, bem-vindos a mais um episódio.|O rio saiu do leito e a ponte da cidade não abriu para os"
            " carros.|Este episódio é patrocinado pela Samambaia.|Obrigado por ouvir. Até a próxima.",
            "Introdução||Patrocinador: Samambaia|Encerramento",
        ),
        (
            "Ciao e benvenuti a una nuova puntata.|Il ponte della città è chiuso per la piena del fiume."
            "|Questa puntata è sponsorizzata da Felce.|Grazie per l'ascolto. Alla prossima.",
            "Introduzione||Sponsor: Felce|Chiusura",
        ),
        (
            "Hallo en welkom bij een nieuwe aflevering.|De brug van de stad is dicht door het hoge water."
            "|Deze aflevering wordt mogelijk gemaakt door Varen.|Bedankt voor het luisteren. Doei.",
            "Intro||Sponsor: Varen|Outro",
        ),
        (
            "Hei ja tervetuloa.|Silta on suljettu, koska joki tulvii ja vesi on nyt korkealla."
            "|Jakson tarjoaa Saniainen.|Kiitos kun kuuntelit. Hei hei.",
            "Aloitus||Sponsori: Saniainen|Lopetus",
        ),
        (
            "Всем привет, это подкаст о садах.|Мост в городе закрыт, и вода на улицах не спадает."
            "|Спонсор этого выпуска — Папоротник.|Спасибо, что слушали. До свидания.",
            "Вступление||Спонсор: Папоротник|Завершение",
        ),
        (
            "أهلاً بكم في حلقة جديدة.|أغلق الجسر في المدينة بعد يومين من المطر على الساحل."
            "|هذه الحلقة برعاية سرخس.|شكراً على المتابعة. إلى اللقاء.",
            "المقدمة||الراعي: سرخس|الختام",
        ),
        (
            "नमस्कार, आपका स्वागत है।|शहर में बाढ़ से पुल बंद है और नदी का पानी बढ़ रहा है।"
            "|इस एपिसोड के प्रायोजक हैं हरियाली।|सुनने के लिए धन्यवाद। फिर मिलेंगे।",
            "परिचय||प्रायोजक: हरियाली|समापन",
        ),
        (
            "大家好，欢迎收听本期节目。|连日暴雨导致港口大桥关闭。|本期节目由青禾茶业赞助播出。|感谢收听，我们下期再见。",
            "开场||赞助：青禾茶业|结尾",
        ),
        (
            "こんにちは、庭のラジオへようこそ。|大雨で港の橋が通れなくなりました。"
            "|この番組は、みどり商事の提供でお送りします。|お聞きいただきありがとうございました。また来週。",
            "オープニング||スポンサー：みどり商事|エンディング",
        ),
    ],
)
def test_labels_are_in_the_programmes_language(texts, labels):
    assert find_labels(programme(*texts.split("|"))) == labels.split("|")


@pytest.mark.parametrize("language", [*LANGUAGES, "zh", "ja"])
def test_each_language_has_cues_and_none_matches_nothing(language):
    cues = cues_of(language)
    assert language == "en" or cues.greeting.pattern != cues_of("en").greeting.pattern
    assert not any(getattr(cues, name).search(" . ") for name in Cues._fields[1:-1])


def test_any_jumble_of_cues_gives_a_short_label_or_none():
    chance = random.Random(0)
    pieces = f"{WELCOME} {ADVERT} {CREDITS}".split()
    pieces += [
        "brought to you by",
        "for sponsoring this show",
        "dot com",
        ",",
        ".",
        "&",
        "'s",
        "İ",
        "由",
        "_",
    ] * 6
    for _ in range(200):
        texts = [" ".join(chance.choices(pieces, k=chance.randint(1, 12))) for _ in range(3)]
        for label in find_labels(programme(*texts, kinds=chance.choices(["story", "commercial"], k=3))):
            assert re.fullmatch(r"|Intro|Welcome|Outro|Sponsor(: \S.{,110})?", label)


class SentenceCounter:
    def headings(self, stories):
        return [Heading(str(len(story.sentences))) for story in stories]


def test_a_slow_titler_is_spared_the_labelled_stories():
    class Slow:
        def headings(self, stories):
            seen.extend((story.title, len(story.sentences)) for story in stories)
            return [Heading("Strike")] * len(stories)

    seen = []
    headings = labelled_headings(Slow(), programme(WELCOME, STRIKE, CREDITS))
    assert seen == [("Intro", 0), ("", 2), ("Outro", 0)]
    assert [heading.title for heading in headings] == ["Intro", "Strike", "Outro"]


def test_labels_change_no_other_quick_title_or_keyword():
    result = programme(WELCOME, FLOOD, ADVERT, STRIKE, CREDITS)
    labelled, alone = labelled_headings(QuickTitler(), result), QuickTitler().headings(result.stories)
    assert labelled[1::2] == alone[1::2]
    assert [heading.keywords for heading in labelled] == [heading.keywords for heading in alone]


def test_no_titler_and_a_callers_own_get_no_labels():
    result = programme(WELCOME, STRIKE, CREDITS)
    assert [story.title for story in storyseg.Segmenter(titles="none").title(result)] == ["", "", ""]
    assert [story.title for story in storyseg.Segmenter(titles=SentenceCounter()).title(result)] == [
        "4",
        "2",
        "4",
    ]
    assert storyseg.Segmenter().title(result)[0].title == "Intro"


def test_a_stream_knows_where_each_story_lies():
    own_advert = "This show is brought to you by Potting Shed. Get 10% off at pottingshed.com."
    texts = [WELCOME, *[COMPOST * 8] * 6, CREDITS, WELCOME, own_advert, ADVERT, STRIKE, CREDITS]
    live = LiveSegmenter(detail=0.01, min_length="10w", lookahead="2000w")
    cues = [Cue(" ".join(text.split()), opens=Opening.STORY) for text in texts]
    stories = [story for cue in cues for story in live.push(cue)] + live.flush()
    labels = [story.title for story in stories if re.match("Intro|Outro|Sponsor", story.title)]
    assert labels == ["Intro", "Sponsor", "Sponsor: Blue Heron", "Outro"]
    assert (stories[0].title, stories[-1].title) == ("Intro", "Outro")


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize(
    "text",
    [
        "Good morning. The prime minister has resigned.",
        "Hello and welcome to the Harbour News podcast. The mayor has resigned after losing a vote.",
        "[Music] The harbour bridge has closed after a flood.",
    ],
)
def test_one_line_of_news_after_a_greeting_keeps_its_title(text, style):
    assert find_labels(programme(text, STRIKE, style=style)) == ["", ""]


@pytest.mark.parametrize(
    "text",
    [
        "Good morning. Small plots, big ideas.",
        "Good morning. Today is Monday.",
        "Hello and welcome. We are back.",
    ],
)
def test_a_slogan_or_date_after_a_greeting_is_no_news(text):
    assert find_labels(programme(text, STRIKE)) == ["Intro", ""]


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize(
    "jingle",
    [
        "♪ The sun is up, the frost has gone ♪ ♪ The kettle in the shed is on ♪",
        "Grab your boots and grab your spade. La la la.",
        "Dig it, dig it, down you go, plant a seed and watch it grow.",
    ],
)
def test_a_jingle_is_the_intro_and_the_greeting_after_it_the_welcome(jingle, style):
    assert find_labels(programme(jingle, WELCOME, COMPOST, style=style)) == ["Intro", "Welcome", ""]


def test_a_jingle_may_end_on_the_programmes_name():
    assert find_labels(programme("Muddy knees and bumble bees, Potting Shed.", WELCOME)) == [
        "Intro",
        "Welcome",
    ]


def test_a_song_needs_no_welcome_after_it():
    assert find_labels(programme("♪ The sun is up, the frost has gone ♪", COMPOST)) == ["Intro", ""]


@pytest.mark.parametrize(
    "text",
    [
        "Mayday, mayday, mayday. A trawler sank last night with the loss of four men.",
        "A storm has torn the roof off Potting Shed.",
        "I I I was, I was sure that the frost had killed my roses.",
    ],
)
def test_what_only_resembles_a_jingle_keeps_its_title(text):
    assert find_labels(programme(text, WELCOME, COMPOST)) == ["", "Intro", ""]


def test_a_first_story_is_not_named_after_its_jingle():
    jingle = "Muddy wellies, muddy wellies, muddy wellies for you. Muddy wellies all the way."
    result = programme(f"{jingle} Hello. It is muddy wellies all the way here. {COMPOST}", STRIKE)
    assert "wellies" in QuickTitler().headings(result.stories)[0].title
    title = labelled_headings(QuickTitler(), result)[0].title.lower()
    assert "wellies" not in title and any(word in title for word in ("compost", "matter"))


def test_an_intro_may_end_on_a_sponsor_that_is_only_mentioned():
    pitch = "Our sponsor is Fernly. " + "It tells a gardener when each plant needs water. " * 8
    text = f"{WELCOME.partition('Let')[0]} {pitch} Go to fernly.com slash shed."
    assert find_labels(programme(text, COMPOST)) == ["Intro", ""]


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize(
    "text",
    [
        "This episode is not sponsored by Fernly. I paid for it, and it broke. See the faults at fernly.com.",
        "We are no longer brought to you by Fernly.",
        "A host has been fined for saying this episode is brought to you by Fernly.",
        "Today's sponsor, Fernly, has gone bankrupt. Customers can go to fernly.com slash refunds.",
        "Police are warning of texts that say go to fernly.com and use the code FERN. Fernly sent none.",
    ],
)
def test_a_sponsorship_that_is_denied_or_in_the_news_is_no_advert(text, style):
    assert between(text, style=style) == ""


def test_a_company_that_is_said_to_be_no_sponsor_is_not_named():
    assert between(f"{ADVERT} We are not sponsored by Fernly. Blue Heron is all.") == "Sponsor: Blue Heron"


def test_an_outro_may_open_on_the_programmes_name():
    assert find_labels(programme(FLOOD, "That was Potting Shed. Thanks for listening.")) == ["", "Outro"]
    news = "Der Fluss ist über die Ufer getreten, und die Brücke ist zu."
    assert find_labels(programme(news, "Das war Stadtgespräch. Danke fürs Zuhören.")) == ["", "Outro"]
