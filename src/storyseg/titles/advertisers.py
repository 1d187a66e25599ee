"""Who an advert is for, from its own words. A name that is not sure is left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import starmap
from typing import NamedTuple

from storyseg.titles.label_cues import ADDRESS, cues_of, plain
from storyseg.titles.lexicon import bare
from storyseg.titles.tags import Tag, function_words
from storyseg.vocabulary import HAS_UNSPACED, LazyPattern

_LONGEST_NAME = 4  # words
_ADDRESS = LazyPattern(ADDRESS)
_WITHIN_NAME = LazyPattern(r"&|[A-Z]\.|(?:Dr|Mr|Mrs|St)\.")
_NOT_IN_KEY = LazyPattern(r"['’]s\b|[^\w ]|_")
# What a brand puts before its name to get a free address.
_PREFIXES = ("", "get", "try", "drink", "shop", "use", "join", "go", "my", "the", "eat", "with", "visit")
# Where shows themselves are found and paid, so that such an address names no advertiser.
_PLATFORMS = frozenset(
    """patreon youtube twitter instagram facebook tiktok substack github discord reddit twitch gmail
    buymeacoffee kofi""".split()  # noqa: SIM905
)
_BESIDE_SHOW = frozenset(["code", "slash", "listener", "listeners", "podcast", "show"])
_UNSPACED_NAME = LazyPattern(
    r"[、，\s]*[「“]?([^，。、「」“”]{2,20}?)[」”\s]*(?:独家|獨家|特别|联合)?(?:[赞贊]助|冠名|支持|の提供|です|。)"
)


class Advertiser(NamedTuple):
    name: str
    pattern: LazyPattern  # finds it in `plain` text


def own_names(opening: str, speakers: Iterable[str | None], language: str) -> set[str]:
    """Return the keys of whatever a programme's opening words and speakers call it or its hosts."""
    names = {_key(part) for speaker in speakers if speaker for part in (speaker, *speaker.split())}
    text = plain(opening)
    for match in cues_of(language).own_name.finditer(text):
        sentence = re.split(r"[.?] ", text[match.end() : match.end() + 80])[0]
        words = sentence.replace(".", " ").split()[: _LONGEST_NAME + 1]
        for first in range(2 if words[:1] == ["the"] else 1):
            names.update(_key("".join(words[first : last + 1])) for last in range(first, len(words)))
    return names


def find_advertisers(text: str, own: set[str], language: str, *, guess: bool) -> list[Advertiser]:
    """Return the advertisers that a text is sure of, in order.

    Args:
        text: One advert, or a break of several.
        own: What `own_names` gave for the programme.
        language: The programme's ISO 639-1 code.
        guess: The text is known to be an advert, so a name that it only repeats will do.
    """
    advert = _Advert(text, language)
    own = own | advert.sponsored()
    found: dict[str, tuple[int, str]] = {}

    def add(names: Iterable[tuple[int, str]]) -> None:
        for at, name in names:
            key = _key(name)
            is_new = not any(key in other or other in key or _sound_alike(key, other) for other in found)
            if is_new and key not in own and any(map(str.isalpha, key)):
                found[key] = at, name

    add(advert.announced())
    add(advert.thanked())
    add(advert.addressed(own, set(found)))
    if guess and not found:
        add(advert.repeated())
    return [Advertiser(name, _pattern(name)) for _, name in sorted(found.values())]


def _key(name: str) -> str:
    """Return what a name shares with its other spellings: "Eight Sleep's" gives eightsleep."""
    return _NOT_IN_KEY.sub("", name.lower()).replace(" ", "")


@cache
def _small_words(language: str) -> set[str]:
    return {_key(word) for word, tag in function_words(language).items() if tag < Tag.VAGUE}


def _sound_alike(key: str, other: str) -> bool:
    """Tell whether two keys may be a recogniser's two spellings of one name."""
    consonants = [re.sub(r"[aeiouy]|(.)(?=\1)", "", text) for text in (key, other)]
    shorter, longer = sorted(consonants, key=len)
    return len(shorter) > 2 and longer.startswith(shorter)


def _pattern(name: str) -> LazyPattern:
    """A name is often shortened to its first word."""
    first = _key(name.split()[0])
    letters = "[ '.&-]*".join(first if len(first) > 3 else _key(name))
    return LazyPattern(letters if HAS_UNSPACED.search(name) else rf"(?<!\w){letters}")


class _Advert:
    """The words of an advert. Each search yields names, with the index of a word of each."""

    def __init__(self, text: str, language: str) -> None:
        self._text, self._cues = text, cues_of(language)
        self._words = words = [word for word in text.split() if word.strip(",")]
        self._plain = plain(" ".join(words))
        self._keys = _NOT_IN_KEY.sub("", self._plain).split(" ")
        self._small = _small_words(language)
        self._ends_phrase = [not (word[-1].isalnum() or _WITHIN_NAME.fullmatch(word)) for word in words]
        self._cased = any(map(str.islower, words)) and any(
            word[0].isupper() and not word.isupper() for word in words
        )
        self._cased &= sum(map(str.isupper, words)) < len(words) / 2
        self._capitals_tell = self._cased and language != "de"  # where every noun has one
        self._runs: dict[str, list[range]] = defaultdict(list)  # of words that could be a name, by key
        for first in range(len(words)):
            key = ""
            for last in range(first, min(first + _LONGEST_NAME, len(words))):
                key += self._keys[last]
                if self._keys[first] and self._keys[last]:
                    self._runs[key].append(range(first, last + 1))
                if self._ends_phrase[last]:
                    break
        self._addresses = dict(self._find_addresses())
        self._stems = {stem for stems in self._addresses.values() for stem in stems}

    def sponsored(self) -> set[str]:
        """Return the keys of what may be the show's name in "NAME is brought to you by"."""
        verbs = (self._index(match.start()) for match in self._cues.sponsor_before.finditer(self._plain))
        stops = [at - 1 for at in verbs if at > 1 and self._keys[at - 1] in ("is", "was")]
        return {"".join(self._keys[first:stop]) for stop in stops for first in range(stop)[-_LONGEST_NAME:]}

    def announced(self) -> Iterator[tuple[int, str]]:
        """Yield the names after "brought to you by" and its like."""
        for match in self._cues.sponsor_before.finditer(self._plain):
            if HAS_UNSPACED.search(match[0]):
                yield from self._unspaced_names(match[0])
                continue
            last = self._index(match.end())
            if self._words[last][-1] not in ".?!":
                yield from ((run.start, self._spelt(run)) for run in self._list_from(last + 1))

    def thanked(self) -> Iterator[tuple[int, str]]:
        """Yield the names in "thanks to NAME for sponsoring"."""
        for match in self._cues.sponsor_after.finditer(self._plain):
            stop = self._index(match.start())
            for first in range(1, stop)[-_LONGEST_NAME:]:
                run = range(first, stop)
                if self._keys[first - 1] in ("to", "thanks", "you", "a") and self._name_from(first) == run:
                    yield first, self._spelt(run)

    def addressed(self, own: set[str], known: set[str]) -> Iterator[tuple[int, str]]:
        """Yield the names that are said by themselves and also make up a web address that is not `known`."""
        paths = {at: self._path(at) for at in self._addresses}
        actions = [self._index(match.end()) for match in self._cues.action.finditer(self._plain)]
        said = Counter(stems[-1] for stems in self._addresses.values())
        for at, stems in self._addresses.items():
            if not (paths[at] or said[stems[-1]] > 1 or any(0 <= at - action <= 5 for action in actions)):
                continue  # only cited
            if not own.isdisjoint(stems):  # the show's own address may lead to the advertiser's page
                run = self._said_alone(paths[at], whole=False)
            elif any(stem in paths.values() or stem.startswith(tuple(known)) for stem in stems):
                continue  # an advertiser's page for a show has the show's name
            else:
                starts = ((stem[:n], n == len(stem)) for stem in stems for n in range(len(stem), 2, -1))
                run = next(filter(None, starmap(self._said_alone, starts)), None)
            if run:
                yield min(at, run.start), self._spelt(run)

    def repeated(self) -> Iterator[tuple[int, str]]:
        """Yield the name that the advert says over and over, if no other comes near it."""
        names = {key: runs for key, runs in self._runs.items() if len(runs) > 1 and self._is_brand(runs)}
        if best := max(names, key=lambda key: (len(names[key]), len(key)), default=""):
            rivals = [len(runs) for runs in names.values() if self._keys[runs[0].start] not in best]
            if len(names[best]) >= max(3, 2 * max(rivals, default=0)):
                yield names[best][0].start, self._spelt(names[best][0])

    def _is_brand(self, runs: list[range]) -> bool:
        """Tell whether some words always have capitals, and never stand where an advert names the show."""
        if not (self._capitals_tell and self._is_bounded(runs[0]) and any(map(self._is_capitalised, runs))):
            return False
        for run in runs:
            if self._words[run.start].islower() or self._words[run[-1]].islower():
                return False
            if not _BESIDE_SHOW.isdisjoint(self._keys[max(run.start - 1, 0) : run.stop + 1]):
                return False
        return True

    def _index(self, offset: int) -> int:
        return self._plain.count(" ", 0, offset)

    def _find_addresses(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the word before each "dot com", and what the name in it may be. A spoken one has spaces."""
        for match in _ADDRESS.finditer(self._plain):
            first = last = self._index(match.start())
            ending = _key(re.split("[ ./@]", self._plain[: match.start()][-60:].rstrip("."))[-1])
            while first > max(last - _LONGEST_NAME + 1, 0) and not self._ends_phrase[first - 1]:
                if self._keys[first - 1] in self._small or self._keys[first - 1] in (*_PREFIXES, "slash"):
                    break
                first -= 1
            stems = ["".join(self._keys[first:last]) + ending]
            if self._capitals_tell and self._words[last - 1].islower() and not self._words[last].islower():
                stems.append(ending)
            if ending not in _PLATFORMS:
                names = {stem.removeprefix(prefix) for stem in stems for prefix in _PREFIXES}
                yield last, sorted(names, key=lambda name: (-len(name), name))

    def _path(self, at: int) -> str:
        """Return the word after an address's slash."""
        path = re.search(r"(?:/| slash )(\w+)", plain(" ".join(self._words[at : at + 6])))
        return path[1] if path else ""

    def _said_alone(self, key: str, whole: bool) -> range | None:
        """Return words with this key that are no part of an address, if they are surely a name."""
        runs = [
            run
            for run in self._runs.get(key, ())
            if self._is_bounded(run) and self._addresses.keys().isdisjoint(range(run.start, run.stop + 1))
        ]
        if len(key) < (3 if whole else 4) or not runs:
            return None
        if self._capitals_tell and any(map(self._is_capitalised, runs)):
            return runs[0] if whole else self._lengthened(runs[0]) if len(runs) > 1 else None
        if len(runs[0]) > 1:
            return runs[0] if whole or (len(runs) > 1 and not self._cased) else None
        return runs[0] if whole and len(runs) > self._capitals_tell else None

    def _lengthened(self, run: range) -> range:
        """Return a name with the capitalised words that follow it more than once."""
        longer = range(run.start, run.stop + 1)
        is_name = len(self._alike(longer)) > 1 and self._words[run.stop].istitle()
        return self._lengthened(longer) if is_name else run

    def _alike(self, run: range) -> list[range]:
        """Return every run of words with the same letters, or none if a mark cuts through this one."""
        runs = self._runs.get("".join(self._keys[run.start : run.stop]), [])
        return runs if run in runs else []

    def _is_bounded(self, run: range) -> bool:
        """Tell whether some words start and end as a name can: "Waking Up", but not "waking up"."""
        ends_well = self._keys[run[-1]] not in self._small or (self._cased and self._words[run[-1]].istitle())
        is_verb = self._cased and self._words[run.start] in _PREFIXES
        return self._keys[run.start] not in self._small and ends_well and not is_verb

    def _is_capitalised(self, run: range) -> bool:
        """Tell whether some words have capitals that the start of a sentence does not explain."""
        opens = run.start == 0 or self._words[run.start - 1][-1] in '.?!:"”'
        return not self._words[run[-1]].islower() and (len(run) > 1 or not opens)

    def _list_from(self, first: int) -> list[range]:
        """Return the name at a word, and those after it in "A, B and C"."""
        runs: list[range] = []
        while run := self._name_from(first):
            runs.append(run)
            if self._keys[first - 1] == "and":
                return runs
            has_and = self._keys[run.stop : run.stop + 1] == ["and"]
            if not (has_and or self._words[run[-1]].endswith(",")):
                break
            first = run.stop + has_and
        return runs[:1]

    def _name_from(self, first: int) -> range | None:
        """Return the name that starts at a word, if its end is sure."""
        words, keys = self._words, self._keys
        stop = min(first + _LONGEST_NAME + 1, len(words))
        runs = []
        for last in range(first, stop):
            is_small = keys[last] in self._small or not keys[last]
            if self._cased and (words[last].islower() or words[last].isdigit()) and not is_small:
                break
            if is_small and last == first:
                if not (keys[last] == "the" or (self._cased and words[last].istitle())):
                    break
            elif is_small and keys[last] not in ("of", "the", ""):
                break
            if not is_small:
                runs.append(range(first + (words[first] == "the"), last + 1))
            if self._ends_phrase[last]:
                break
        is_closed = bool(runs) and self._ends_phrase[runs[-1][-1]]
        if self._capitals_tell and is_closed:
            return runs[-1]
        # Without a mark to end it, a name is what the advert has as its address, or says again.
        start = runs[0].start if runs else first
        for last in reversed(range(start, stop)):
            run = range(start, last + 1)
            alike = self._alike(run)
            could_be = run in runs or (self._capitals_tell and runs and words[last].istitle())
            if alike and ("".join(keys[start : last + 1]) in self._stems or (could_be and len(alike) > 1)):
                return run
        return runs[-1] if runs and len(runs[-1]) <= 3 and (self._cased or is_closed) else None

    def _unspaced_names(self, cue: str) -> Iterator[tuple[int, str]]:
        for match in re.finditer(re.escape(cue), self._text):
            if name := _UNSPACED_NAME.match(self._text, match.end()):
                yield match.start(), name[1].strip()

    def _spelt(self, run: range) -> str:
        """Return a name as the advert mostly writes it, or else with a capital to each word."""
        forms = [bare(" ".join(self._words[other.start : other.stop])) for other in self._alike(run) or [run]]
        key = _key(forms[0])
        is_name = key + "s" in self._stems or (self._ends_phrase[run[-1]] and key not in self._stems)
        if not (is_name and forms[0][-2:-1] in "'’"):  # a possessive, unlike McDonald's
            forms = [re.sub("['’][sS]$", "", form) for form in forms]
        cased = [form for form in forms if self._cased and not form.rpartition(" ")[2].islower()]
        if cased:
            first, *rest = Counter(cased).most_common(1)[0][0].split()
            return " ".join([first.capitalize() if first.islower() else first, *rest])
        words = forms[0].lower().split()
        return " ".join(
            word if at and word in self._small else _recased(word) for at, word in enumerate(words)
        )


def _recased(word: str) -> str:
    """Return a lower-case word of a name with its capitals. A short one with a digit or no vowel has all."""
    if len(word) <= 4 and word.isascii() and (not word.isalpha() or not re.search("[aeiouy]", word)):
        return word.upper()
    return word.capitalize()
