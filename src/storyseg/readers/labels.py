"""Speakers' names written before their words. In doubt, the words are kept as words."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from storyseg.readers.passage import SENTENCE_END, Passage
from storyseg.readers.sounds import names_sound

MAX_LABEL = 70  # characters
OPENING = 500  # characters within which a dialogue names its first speaker
MANY_TURNS = 8  # changes among recurring names that show a dialogue wherever it begins
MAX_REMEMBERED = 1000  # labels, in a stream

_TITLE = r"(?i:mrs?|ms|dr|prof|sen|rep|gov|gen|lt|st|[a-z])\."
_LETTER = r"\w\u0300-\u036f\u0900-\u0dff"  # accents and vowel signs are not in \w
_WORD = rf"(?:{_TITLE}|[\w#][{_LETTER}'’&@/#-]*+,?|\([^()\n]{{1,30}}\)|[-|])"
_NAME = rf"(?=[^\W\d]){_WORD}(?:\s{_WORD}){{0,5}}"
_BEFORE_COLON = re.compile(
    rf"(?:^|(?<=>>)|(?<=[.?!…♪\]]\s)|(?<=[.?!][\"”’)]\s))[ \t]*+(?:- ?)?"
    rf"((?:\*\*)?(?:({_NAME})|\[({_NAME})\])(?:\*\*)?[ \u00a0\u202f]?)\Z",
    re.MULTILINE,
)
_COLONS = {":": re.compile(r":(?:\*\*)?(?=\s|\Z)"), "：": re.compile("：")}
_BRACKETED = re.compile(rf"\n[ \t]*+(?:>>+ ?|- ?)?([\[(]({_NAME})[\])])(?=\s*[^\s\[(:])")
_SCREEN_NAME = re.compile(rf"([\w+][^:\n]{{0,{MAX_LABEL}}}): (?=.*\Z)")
_NUMBERED = re.compile(r"(?:speaker|spk|sprecher|guest|participant)[ _-]?(?:\d+|[a-z])", re.IGNORECASE)
_PARTICLES = frozenset("de del della der den di da du la le van von bin al el y".split())  # noqa: SIM905
_NEVER_IN_NAMES = frozenset(
    """the this that these those is are was were be have has had it its it's i we you they he she there here
    here's what why how when where who which and but or so if of to in on at for from with by as not no yes
    one two three first second third next last finally also now then today tonight tomorrow yesterday again
    said says say asked wrote writes quote like well okay ok look listen remember up my our your
    note notes update updated breaking news warning caution example examples question answer summary source
    sources step chapter part section figure table tip reminder important edit subject date time title topic
    pros cons problem solution result results reason conclusion introduction background correction ps photo
    weather sport sports business politics headline headlines story item rule fact day number location
    monday tuesday wednesday thursday friday saturday sunday beispiel frage""".split()  # noqa: SIM905
)
# A place before a colon is a headline's subject, however often it comes. These are no one's name.
_PLACES = frozenset(
    """afghanistan africa algeria america argentina asia australia austria bangladesh beijing belarus
    belgium berlin brazil britain brussels canada chile china colombia congo cuba denmark egypt england
    ethiopia eu europe finland france gaza germany ghana greece haiti hong-kong hungary india indonesia
    iran iraq ireland israel italy japan kenya kyiv lebanon libya london mali mexico middle-east morocco
    moscow myanmar nato netherlands new-york new-zealand nigeria north-korea norway pakistan palestine
    paris peru philippines poland portugal russia saudi-arabia scotland serbia somalia south-africa
    south-korea spain sudan sweden switzerland syria taiwan thailand turkey uganda uk ukraine un
    united-states us usa venezuela vietnam wales washington west-bank world yemen zimbabwe""".split()  # noqa: SIM905
)
_ROLE = re.compile(
    r"(?:\w+ )?(?:man|woman|boy|girl|child|voice|narrator|announcer|anchor|host|presenter|reporter|caller"
    r"|correspondent|interviewer|interpreter|translator|moderator|male|female|audience|crowd|all|both)"
    r"(?: ?#?\d+)?",
    re.IGNORECASE,
)


class Label(NamedTuple):
    begin: int
    stop: int
    name: str
    plain: bool  # nothing but a label is written so


def find_labels(text: str) -> Iterator[Sequence[Label]]:
    """Yield the readings of each thing that is shaped like a label, the longest first."""
    for sign, pattern in _COLONS.items():
        for colon in pattern.finditer(text) if sign in text else ():
            readings, at = [], max(colon.start() - MAX_LABEL, 0)
            while found := _BEFORE_COLON.search(text, at, colon.start()):
                name = " ".join((found[2] or found[3]).split())
                plain = bool(found[3] or _NUMBERED.fullmatch(name))
                readings.append(Label(found.start(1), colon.end(), name, plain))
                if not (at := text.find("\n", found.start(1), colon.start()) + 1):
                    break
            if readings:
                yield readings
    if "[" in text or "(" in text:
        for found in _BRACKETED.finditer("\n" + text):  # a search for a letter is quicker than for `^`
            plain = bool(_NUMBERED.fullmatch(found[2]))
            if plain or (found[1][0] == "[" and not names_sound(found[2])):
                yield [Label(found.start(1) - 1, found.end(1) - 1, " ".join(found[2].split()), plain)]


def leading_label(line: str) -> Label | None:
    """Return the `Name:` that opens a line."""
    label = next(find_labels(line[: MAX_LABEL + 4]), [None])[0]
    return label if label and not line[: label.begin].strip(" ->") and line[label.stop - 1] != "]" else None


@lru_cache(MAX_REMEMBERED)
def is_name(label: str) -> bool:
    """Say whether a label could be a name: a few capitalised words, none of them a common one."""
    words = re.sub(r"\(.*\)|[,|]| -", "", label).split()
    if _is_place(label):
        return False
    if not label.isascii() and label.upper() == label.lower() and len(words) == 1:
        return label < "\u2e80" or len(label) <= 4  # where there are no spaces, a clause is one word
    return 0 < len(words) <= 4 and all(
        word in _PARTICLES or not (word[0].islower() or word.lower() in _NEVER_IN_NAMES) for word in words
    )


def _is_clause(label: str) -> bool:
    """Say whether a label that is used once reads as the start of a sentence."""
    return not is_name(label) and (label.split()[-1].islower() or label.split()[0].lower() in _NEVER_IN_NAMES)


def _is_place(label: str) -> bool:
    return label.lower().replace(" ", "-") in _PLACES


def mostly_names(rows: Sequence[str]) -> bool:
    """Say whether nearly all of these rows are names, and the names come again."""
    counts = Counter(row for row in rows if len(row) < MAX_LABEL and re.fullmatch(_NAME, row))
    names = [count for row, count in counts.items() if is_name(row)]
    return len(rows) > 2 and sum(names) >= 0.8 * len(rows) and 2 * len(names) <= len(rows) + 1


def lift_names(passages: Sequence[Passage]) -> Sequence[Passage]:
    """Where each passage's first row is a name, as in Premiere's and older Teams exports, take it so."""
    if len(passages) < 3 or sum("\n" in passage.text for passage in passages) < 0.8 * len(passages):
        return passages
    rows = [passage.text.partition("\n")[0] for passage in passages]
    if not mostly_names(rows):
        return passages
    return [
        passage._replace(text=" " * len(row) + passage.text[len(row) :], speaker=row)
        if row != passage.text and is_name(row) and not row.endswith(SENTENCE_END[:4])
        else passage
        for passage, row in zip(passages, rows, strict=True)
    ]


def lift_screen_names(passages: Sequence[Passage]) -> Sequence[Passage]:
    """Where cues begin with whatever people call themselves, as Zoom's do, a name may have any shape."""
    labels = [_SCREEN_NAME.match(passage.text) if ": " in passage.text else None for passage in passages]
    counts = Counter(label[1] for label in labels if label)
    throughout = counts.total() >= max(0.8 * len(passages), 3) and 2 * len(counts) <= counts.total() + 1
    if not throughout or all(_BEFORE_COLON.fullmatch(name) for name in counts):
        return passages
    return [
        passage._replace(text=" " * label.end() + passage.text[label.end() :], speaker=label[1].strip())
        if label and not passage.speaker and (counts[label[1]] > 1 or is_name(label[1]))
        else passage
        for passage, label in zip(passages, labels, strict=True)
    ]


Judge = Callable[[str, Label, bool], bool]  # the text, a label in it, and whether a sentence may begin there


class _Use(NamedTuple):
    name: str
    offset: int  # in the whole file
    leads: bool  # it begins a line
    plain: bool


def _uses(passages: Sequence[Passage]) -> Iterator[_Use]:
    found = [list(find_labels(passage.text)) for passage in passages]
    seen = Counter(label.name for labels in found for readings in labels for label in readings)
    offset = 0
    for passage, labels in zip(passages, found, strict=True):
        for readings in labels:
            # A line break inside a label is a wrap if the whole comes again, and else ends a heading.
            label = next((one for one in readings if seen[one.name] > 1 and is_name(one.name)), readings[-1])
            before = passage.text[max(label.begin - 10, 0) : label.begin]
            leads = not before.rpartition("\n")[2].strip(" \t->")
            yield _Use(label.name, offset + label.begin, leads, label.plain)
        offset += len(passage.text)


def no_speakers(text: str, label: Label, opens: bool) -> bool:
    return False


def _after_chevrons(text: str, label: Label, opens: bool) -> bool:
    return is_name(label.name) and _captioned(text, label, prose=True)


def judge_prose(text: str) -> Judge:
    """Decide which labels are speakers in text that may be no transcript, and so must look like one."""
    otherwise = _after_chevrons if ">" in text else no_speakers
    if "\n" not in text and ">" not in text and not re.search(r"[:：\])]", text[: MAX_LABEL + 4]):
        return otherwise  # one long line is spared the search for labels
    tally = _Tally([Passage(text)])
    if not tally.uses or sum(use.leads for use in tally.named) < 0.8 * len(tally.named):
        return otherwise
    throughout = tally.lead_throughout(len(list(filter(str.strip, text.split("\n")))))
    throughout = (
        throughout and len(tally.leading) > 1 and not set(map(str.lower, tally.leading)) <= _NEVER_IN_NAMES
    )
    introduced = tally.first < OPENING and len(tally.counts) > 1 and tally.mostly_return
    dialogue = introduced or tally.alternate
    if dialogue or throughout or any(use.plain for use in tally.uses):
        return tally.judge(dialogue, throughout, prose=True)
    return otherwise


def judge_captions(passages: Sequence[Passage]) -> Judge:
    """Decide from a whole file of captions or segments which labels are speakers."""
    if any(passage.speaker for passage in passages):
        return no_speakers
    tally = _Tally(passages)
    if not tally.leading and not tally.named:
        return no_speakers
    names = [use.name for use in tally.named]
    # One label alone may be a title, as `Star Wars:` is.
    opens_file = tally.first < 5 and (_is_role(names[0]) or (len(names) > 1 and _is_full_name(names[0])))
    introduced = tally.first < OPENING and (bool(tally.returns) or (opens_file and len(names) <= 3))
    return tally.judge(introduced or tally.alternate, tally.lead_throughout(len(passages)), prose=False)


class _Tally:
    """How a file uses its labels."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.uses = list(_uses(passages))
        self.named = [use for use in self.uses if use.plain or is_name(use.name)]
        self.first = self.named[0].offset if self.named else OPENING
        self.counts = Counter(use.name for use in self.named)
        self.returns = [use.name for use in self.named if self.counts[use.name] > 1]
        self.mostly_return = 2 * len(self.returns) >= len(self.named)
        self.alternate = self.mostly_return and sum(a != b for a, b in pairwise(self.returns)) >= MANY_TURNS
        leading = Counter(use.name for use in self.uses if use.leads and not _is_place(use.name))
        self.leading = Counter({name: n for name, n in leading.items() if n > 1 or not _is_clause(name)})

    def lead_throughout(self, units: int) -> bool:
        """Say whether labels open nearly all of this many lines or cues, and come again."""
        total = self.leading.total()
        return units > 2 and total >= 0.9 * units and 2 * len(self.leading) <= total + 1

    def judge(self, dialogue: bool, throughout: bool, *, prose: bool) -> Judge:
        capitals = {name.isupper() for name in self.returns or self.counts}

        def judge(text: str, label: Label, opens: bool) -> bool:
            name = label.name
            if label.plain or (throughout and name in self.leading) or (dialogue and self.counts[name] > 1):
                return True
            once = opens and text[label.stop - 1] != "]" and is_name(name)
            # A headline's subject, such as FLOODS:, differs in its capitals from the speakers who recur.
            return once and ((dialogue and name.isupper() in capitals) or _captioned(text, label, prose))

        return judge


def _is_full_name(label: str) -> bool:
    """Say whether a label is written as a full name. One word may be a headline's subject."""
    return " " in label and not label.isupper()


def judge_stream(head: str, *, prose: bool) -> Judge:
    """Decide from what has come so far. A name must come again, unless captions open with one.

    `head` is the stream's first words, in which a name may come again before it is judged.
    """
    early = Counter(use.name for use in _uses([Passage(head)]) if use.leads)
    seen = dict.fromkeys(name for name, count in early.items() if count > 1 and is_name(name))
    dialogue = not prose and any(map(is_name, early))

    def judge(text: str, label: Label, opens: bool) -> bool:
        nonlocal dialogue
        if not is_name(label.name):
            return label.plain
        again = label.name in seen
        seen[label.name] = None
        if len(seen) > MAX_REMEMBERED:
            del seen[next(iter(seen))]
        dialogue = dialogue or (again and len(seen) > 1)
        bracketed = text[label.stop - 1] == "]"
        sure = label.plain or _captioned(text, label, prose) or (opens and not prose and _is_role(label.name))
        heading = label.name.isupper() and " " not in label.name  # such as FLOODS:
        return sure or (dialogue and (again or (opens and not bracketed and not heading)))

    return judge


def _captioned(text: str, label: Label, prose: bool) -> bool:
    """Captioners name a speaker after `>>`, and in capitals give a role, such as NARRATOR."""
    before = text[max(label.begin - 4, 0) : label.begin].rstrip()
    if before.endswith(">>"):
        return not before.endswith(">>>") or _is_role(label.name)
    return not prose and label.name.isupper() and _is_role(label.name)


def _is_role(label: str) -> bool:
    return bool(_ROLE.fullmatch(label.partition(" (")[0]))
