"""The tag set, and each language's word lists."""

import re
from functools import cache

import numpy as np


class Tag:
    """The parts of speech, with content words from NUMBER on. NumPy is much slower with an `IntEnum`."""

    STOP = 0  # fillers, greetings, conjunctions that open a clause, and bare punctuation
    PRONOUN = 1
    PERSON = 2  # "you" and "we", which may stand in a question
    ARTICLE = 3
    DETERMINER = 4
    PREPOSITION = 5
    OF = 6
    TO = 7
    AND = 8
    AUXILIARY = 9
    MODAL = 10
    QUESTION = 11
    SAY = 12  # reports the clause after it
    DAY = 13  # "on Monday", "today"
    ADVERB = 14
    VAGUE = 15  # a noun that names no subject
    QUANTITY = 16  # a number in words, or a like modifier
    NUMBER = 17
    # Open classes, which the lexicon assigns.
    ADJECTIVE = 18
    NOUN = 19
    GERUND = 20
    VERB = 21
    PARTICIPLE = 22  # a verb or an adjective, until its neighbours decide
    NOUN_OR_VERB = 23  # likewise


class Hedge:
    """How a word weakens a claim, in rising order of doubt."""

    NONE = 0
    SOURCE = 1  # says
    ALLEGATION = 2  # claims, allegedly
    CONDITION = 3  # if, might
    NEGATION = 4  # not, few
    DENIAL = 5  # false, rumour


class TagSet:
    """A set of tags that is asked about a whole array at once: `TagSet("OF TO")(tags)`."""

    def __init__(self, names: str) -> None:
        members = {getattr(Tag, name) for name in names.split()}
        self._table = bytes(tag in members for tag in range(256))

    def __call__(self, tags: np.ndarray) -> np.ndarray:
        """`tags` are bytes, which `translate` looks up several times faster than `take`."""
        return np.frombuffer(bytearray(tags.data).translate(self._table), bool)


# Each language's lists. A name in capitals starts one: a `Tag`, a `Hedge` (whose words match by stem),
# POINTER (it opens a comment on the sentence before) or SIGNPOST (it opens one that announces a subject).
# A CLAIM after a DEMONSTRATIVE says that the sentence before was no more than that.
# A REBUTTAL is a DENIAL whose subject is a source: "police deny", unlike "police lied".
_LISTS = {
    "en": """
        STOP um uh uhm er erm ah oh hmm mm mhm mm-hmm uh-huh huh yeah yep yup yes nope okay ok alright right
            well so like actually basically literally really just very quite pretty maybe perhaps probably
            obviously definitely absolutely prior exactly totally anyway kinda sorta gonna wanna gotta hey hi
            hello bye goodbye thanks thank please sorry sure cool awesome wow welcome but because cause if
            unless although though while whereas whether then than there here ago again too however meanwhile
            therefore who who's which whose whom where when else etc mean guess think thinks know let let's
            lets talk talking talked mentioned mention discuss wanted there's here's that's cetera such either
            neither nor even rather according joining joins join whatever blah fuck fucking shit damn
        PRONOUN i me he him she it they them us itself himself herself themselves myself yourself ourselves
            i'm i've i'll i'd he's she's it's they're they've they'll they'd we're we've we'll we'd you're
            you've you'll you'd it'll he'd he'll something anything everything nothing someone anyone everyone
            somebody anybody everybody nobody y'all
        PERSON you we
        ARTICLE the a an another his her its their
        DETERMINER my your our this these those some any each every
        PREPOSITION in on at by for from with without about into onto over under between among against after
            before during through across around near behind beyond toward towards via versus vs within outside
            inside since until despite amid per as off up out down upon along including regarding
        OF of    TO to    AND and or &
        AUXILIARY is are was were be been being am has have had having isn't aren't wasn't weren't hasn't
            haven't hadn't
        MODAL will would can could should may might must shall do does did don't doesn't didn't won't wouldn't
            can't cannot couldn't shouldn't
        QUESTION what what's how why    SAY say says said saying that
        DAY also now today tonight yesterday tomorrow monday tuesday wednesday thursday friday saturday sunday
        ADVERB not never always often still already ever only almost nearly yet soon away back once together
            ahead instead sometimes later earlier far
        VAGUE thing things stuff lot lots bit kind kinds sort way ways guy guys folks couple bunch one ones
            question questions example part point time times day days week weeks month months year years
            morning afternoon evening night minute minutes hour hours moment item items topic topics episode
            percent cent people fact sense idea reason others course
        QUANTITY two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty sixty
            seventy eighty ninety hundred thousand million billion hundreds thousands millions dozens first
            second third last next other more most many much few several all both no same own little least
            less whole good great
        SOURCE say said according told tell warn
        ALLEGATION claim allege allegedly allegation accuse accusation suspect supposedly apparently purported
            believe insist argue suggest
        CONDITION if unless whether would could may might should maybe perhaps possible potential suppose
            imagine pretend fear threaten predict
        NEGATION no not never nor neither none nothing nobody few scarcely barely without zero cannot isn't
            aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't won't wouldn't can't couldn't
            shouldn't ain't nope
        DENIAL deny denial false untrue wrong incorrect inaccurate myth hoax rumor rumour fake lie nonsense
            rubbish baseless unfounded groundless unproven unconfirmed unverified unsubstantiated debunk
            refute disprove retract fabricate misinformation disinformation mislead fiction satire bogus
            acquit exonerate doubt unlikely speculation falsehood overturn avert quash
        REBUTTAL deny denies denied denying refutes refuted debunks debunked
        POINTER that that's this or so but yet except however actually if unless only according just sorry
            correction
        DEMONSTRATIVE that this these those such
        CLAIM claim claims accusation accusations allegation allegations assertion smear slur libel headline
        SIGNPOST and now next finally first let's okay ok so good hello welcome thanks""",
    "de": """
        STOP äh ähm hm ja nein ne also halt eben mal eigentlich quasi irgendwie genau okay ok so doch aber
            weil wenn ob dann da hier jetzt heute gestern auch denn natürlich vielleicht einfach sehr ganz
            wirklich hallo danke bitte tschüss sondern wo wann dabei dazu darüber davon damit deswegen
            sozusagen heutzutage rein raus glaube finde sprechen reden gesagt gibt geht nun na gerade
        PRONOUN ich er sie es ihr mich mir dich dir uns euch ihn ihm ihnen sich wer etwas nichts alles
        PERSON du wir man
        ARTICLE der die das den dem ein eine einen einem einer
        DETERMINER mein meine meinem meinen meiner dein deine deinem deinen deiner seine seinem seinen seiner
            ihre ihres ihrem ihren ihrer unser unsere unserem unseren unserer euer eure euren eurer diese
            dieser dieses diesem diesen jede jeder jedes jeden kein keine keinen
        PREPOSITION in im ins an am auf aus bei beim mit nach für gegen ohne um über unter vor zwischen durch
            zum zur seit bis als wegen versus
        OF von vom des eines    TO zu    AND und oder &
        AUXILIARY ist sind war waren bin bist sein hat haben habe hab hast hatte hatten wird werden wurde
            wurden
        MODAL kann können kannst muss müssen musst soll sollen sollte will wollen würde würden könnte darf
        QUESTION was wie warum wieso welche    SAY sagt sagte sagen dass
        ADVERB nicht nie immer schon noch nur wieder oft bereits
        VAGUE ding dinge sache sachen thema themen frage beispiel leute bisschen art weise zeit jahr jahre
            jahren tag episode teil punkt fall prozent endeffekt
        QUANTITY zwei drei vier fünf zehn erste ersten nächste letzte letzten andere anderen mehr viel viele
            alle paar
        SOURCE sagt sagte sagen laut zufolge
        ALLEGATION behauptet behauptung angeblich mutmaßlich vorwurf verdacht
        CONDITION wenn falls ob würde könnte soll vielleicht sei
        NEGATION nicht kein keine keinen keiner keinerlei nie niemals niemand nichts kaum ohne weder nein
        DENIAL falsch unwahr gerücht lüge gelogen dementiert dementi bestreitet bestritt widerlegt erfunden
            unsinn quatsch falschmeldung mythos unbestätigt
        REBUTTAL dementiert bestreitet bestritt
        POINTER dies doch aber so oder jedenfalls zumindest allerdings
        DEMONSTRATIVE diese dieser diesen diesem solche
        CLAIM vorwurf vorwürfe vorwürfen behauptung behauptungen anschuldigung meldung darstellung
        SIGNPOST und nun jetzt zunächst guten hallo""",
    "fi": """
        STOP nyt tänään eilen huomenna myös mutta koska jos kun vaan niin siis joka jotka jossa joita jota
            sitten lopuksi aluksi seuraavaksi esimerkiksi kuitenkin lisäksi joo niinku tota kuin siksi
            maanantaina tiistaina keskiviikkona torstaina perjantaina lauantaina sunnuntaina aiheena
        PRONOUN se ne hän he minä me sinä te sitä siitä sen niitä hänen heidän tämä tämän tässä tällä nämä
        PREPOSITION ennen ilman yli noin alle
        AND ja tai sekä eli
        AUXILIARY on ovat oli olivat ole ollut olleet olla
        MODAL ei eivät voi voivat täytyy pitää haluaa aikoo saa tulee
        SAY että sanoo sanoi kertoo kertoi mukaan
        ADVERB jo vielä vain taas paljon hyvin ehkä enää
        QUANTITY ensi viime moni monet kaikki uusi uuden
        SOURCE sanoo sanoi kertoo kertoi mukaan
        ALLEGATION väittää väitti väite epäilee epäillään kuulemma
        CONDITION jos mikäli ehkä saattaa
        NEGATION ei eivät eikä ettei en emme ilman tuskin
        DENIAL kiistää kiisti kiistävät valhe valhetta väärä huhu perätön valeuutinen
        REBUTTAL kiistää kiisti kiistävät
        POINTER näin niin mutta tai ainakin
        SIGNPOST aluksi ensin seuraavaksi sitten lopuksi nyt vielä aiheena uutinen asiaa""",
    "es": """
        STOP pero porque si cuando donde como muy también hoy ayer bueno pues eh entonces aunque según lunes
            martes miércoles jueves viernes
        PRONOUN yo él ella ellos nosotros esto eso le les me nos lo
        ARTICLE el la los las un una su sus este esta
        PREPOSITION en a al con por para sin sobre entre desde hasta tras contra más no se
        OF de del    AND y o
        AUXILIARY es son fue era está están ha han había ser sido
        SAY que dijo dice
        SOURCE dice dijo según
        ALLEGATION afirma asegura acusa presunto supuesto supuestamente
        CONDITION si podría quizá quizás
        NEGATION no nunca jamás nadie nada ningún ninguna ni sin tampoco
        DENIAL falso mentira rumor bulo niega negó desmiente desmintió mito
        REBUTTAL niega negó desmiente desmintió
        POINTER eso esto así pero o
        DEMONSTRATIVE esa esta esas estas    CLAIM acusación acusaciones afirmación afirmaciones""",
    "fr": """
        STOP mais parce si quand où comme très aussi aujourd'hui hier euh alors donc qui dont selon c'est
        PRONOUN je il lui elle ils elles nous vous on cela ça qu'il qu'elle j'ai
        ARTICLE le la les un une son sa ses leur leurs ce cette ces
        PREPOSITION en à au aux dans avec par pour sans sur entre depuis après avant contre plus ne pas se
        OF de du des d'un d'une    AND et ou
        AUXILIARY est sont était a ont avait être été
        SAY que dit déclaré
        SOURCE dit selon déclaré
        ALLEGATION affirme prétend accuse présumé prétendu
        CONDITION si aurait serait pourrait peut-être
        NEGATION ne n'est n'a n'y n'en pas non jamais aucun aucune rien sans ni
        DENIAL faux fausse mensonge rumeur intox canular dément démenti nie nié mythe
        REBUTTAL dément démenti nie nié
        POINTER c'est cela ça mais ou pourtant
        DEMONSTRATIVE cette ces    CLAIM accusation accusations affirmation allégation allégations""",
    "pt": """
        STOP mas porque quando onde como muito também hoje ontem então segundo
        PRONOUN eu ele ela eles nós você isso isto
        ARTICLE o a os as um uma seu sua este esta
        PREPOSITION em no na nos nas ao à com por pelo pela para sem sobre entre desde até após mais não se
        OF de do da dos das    AND e ou
        AUXILIARY é são foi foram era está estão tem ser sido
        SAY que disse diz
        SOURCE diz disse segundo
        ALLEGATION afirma alega acusa suposto supostamente
        CONDITION caso poderia teria talvez
        NEGATION não nunca jamais ninguém nada nenhum nenhuma nem sem
        DENIAL falso mentira boato rumor nega negou desmente desmentiu mito
        REBUTTAL nega negou desmente desmentiu
        POINTER isso isto mas ou porém
        DEMONSTRATIVE essa esta essas estas    CLAIM acusação acusações alegação afirmação""",
    "it": """
        STOP ma perché se quando dove come molto anche oggi ieri allora quindi cioè
        PRONOUN io lui lei loro noi voi ci
        ARTICLE il lo la i gli le un una suo sua questo questa
        PREPOSITION in nel nella a al alla ai con per su sul sulla tra da dal dalla dopo contro più non si
        OF di del della dei delle degli    AND e ed o
        AUXILIARY è sono era ha hanno essere stato stata
        SAY che detto dice
        SOURCE dice detto secondo
        ALLEGATION afferma sostiene accusa presunto
        CONDITION se avrebbe sarebbe potrebbe forse
        NEGATION non no mai nessuno nessuna niente nulla né senza
        DENIAL falso bugia bufala diceria nega negato smentisce smentito mito
        REBUTTAL nega negato smentisce smentito
        POINTER questo ciò così ma o però almeno
        DEMONSTRATIVE questa queste tale tali    CLAIM accusa accuse affermazione""",
    "nl": """
        STOP maar omdat als toen waar heel ook vandaag gisteren dus nou eh er die
        PRONOUN ik hij zij ze we wij je jij zich
        ARTICLE de het een haar hun deze dit
        PREPOSITION in op aan met voor door over bij naar uit om te tegen na tot niet
        OF van    AND en of
        AUXILIARY is zijn was waren heeft hebben wordt worden werd
        SAY dat zei zegt
        SOURCE zegt zei volgens    ALLEGATION beweert beschuldigt vermeend
        CONDITION als indien zou zouden misschien
        NEGATION niet geen nooit niemand niets zonder nee
        DENIAL onwaar onjuist vals leugen gerucht onzin ontkent ontkende nepnieuws mythe
        REBUTTAL ontkent ontkende
        POINTER dat dit maar of althans
        DEMONSTRATIVE die deze    CLAIM beschuldiging beschuldigingen bewering""",
    "ru": """
        STOP но а если когда где как очень также сегодня вчера ну вот так который которая которые которое
        PRONOUN я он она они мы вы это его её ее их этом этого
        PREPOSITION в во на с со к по за из от до для о об у при после против над под из-за не
        AND и или    AUXILIARY был была было были будет    SAY что чтобы сказал заявил заявила
        SOURCE сказал заявил словам    ALLEGATION утверждает якобы обвиняет
        CONDITION если бы ли может возможно
        NEGATION не нет ни никто ничего никогда без
        DENIAL ложь ложный неправда слух фейк миф опроверг опровергла опровергли опровергает отрицает
        REBUTTAL опроверг опровергла опровергли опровергает отрицает
        POINTER это так но или однако""",
    "ar": """
        STOP لكن التي الذي الذين اليوم أمس كما حيث عندما
        PRONOUN وهو وهي هناك هو هي هم هذا هذه ذلك أنه أنها
        PREPOSITION في من إلى على عن مع بعد قبل بين خلال ضد
        ADVERB لا لم ما
        AND و أو
        AUXILIARY كان كانت قد
        SAY أن إن قال قالت وقال وقالت
        SOURCE قال قالت وقال وقالت بحسب وفقا
        ALLEGATION يزعم زعم مزاعم
        CONDITION إذا لو ربما
        NEGATION لا لم لن ليس ليست غير دون ولا ولم
        DENIAL نفى نفت ونفى ونفت ينفي تنفي كذب كاذب شائعة شائعات
        REBUTTAL نفى نفت ونفى ونفت ينفي تنفي
        POINTER هذا وهذا ذلك لكن ولكن""",
    "hi": """
        STOP लेकिन तो भी ही जो जब अगर क्योंकि आज कल जिसके जिसमें
        PRONOUN यह वह वे मैं हम उन्होंने उसने इस उस
        PREPOSITION को में से पर ने लिए तक साथ बाद
        OF के का की    ADVERB एक नहीं    AND और या
        AUXILIARY है हैं था थी थे रहा रही रहे गया गई किया हो कर करने
        SAY कि कहा
        SOURCE कहा अनुसार मुताबिक    ALLEGATION दावा आरोप कथित
        CONDITION अगर यदि शायद
        NEGATION नहीं न बिना
        DENIAL झूठ झूठा झूठी गलत ग़लत अफवाह अफ़वाह खंडन इनकार फर्जी
        REBUTTAL खंडन इनकार
        POINTER यह ऐसा लेकिन मगर""",
}
LANGUAGES = tuple(_LISTS)
UNKNOWN = "other"
# Words that stand before a name and are no part of it.
RANKS = frozenset(
    """president president-elect minister secretary secretary-general senator sen rep representative
    congressman congresswoman governor gov mayor chancellor speaker leader chief chairman director
    spokesman spokeswoman candidate nominee ambassador judge coach mr mrs ms dr""".split()  # noqa: SIM905
)


@cache
def listed(language: str, name: str) -> str:
    """Return the words of one list, if the language has it."""
    rest = _LISTS.get(language, "").partition(f" {name} ")[2]
    return re.split("[A-Z]", rest, maxsplit=1)[0]


@cache
def function_words(language: str) -> dict[str, int]:
    return {word: getattr(Tag, name) for name in vars(Tag) for word in listed(language, name).split()}
