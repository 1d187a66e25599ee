"""Where punctuation ends a sentence. No rule looks at case, so capitals give the same answer."""

import re

import numpy as np

from storyseg.vocabulary import code_points

_STOPS = ".?!…؟۔।॥։።፧။។"
_WIDE_STOPS = "。？！｡"
_CLOSERS = "\"'”’»)\\]」』）"
_CANDIDATE = re.compile(
    # Marks and their closing quotes, which tokenised text and French set apart, and then a space...
    rf"[{_STOPS}{_WIDE_STOPS}](?:(?<=[{_STOPS}])[{_STOPS}{_CLOSERS}“‘«]{{0,20}}+"
    rf"(?: (?:''|[.?!”»)\]]++)(?= |$)){{0,20}}+(?= )"
    # ...or a mark in a script that needs no space. A Japanese quotation goes on with "to".
    rf"|(?:(?<=[{_WIDE_STOPS}])|(?<=[?!])(?=[?!]{{0,3}}[\u3040-\u9fff]))"
    rf"[?!{_WIDE_STOPS}{_CLOSERS}]*+(?!(?<=」)と))"
)
_NEVER_LAST = frozenset(
    """mr mrs ms dr prof sen gov gen lt col sgt capt cmdr adm maj cpl pvt rev hon pres rep mt ft st vs v
    e.g i.e cf approx messrs mme mlle z.b bzw ca nr sra srta esim
    ggf evtl inkl bspw sog vgl dra dott""".split()  # noqa: SIM905
)
_SOMETIMES_LAST = frozenset(
    """jr sr inc corp co ltd bros etc jan feb aug sept oct nov dec ave blvd dept fig vol lb lbs oz
    ph.d calif fla usw""".split()  # noqa: SIM905
)
_ABBREVIATIONS = _NEVER_LAST | _SOMETIMES_LAST
_MAY_END_ABBREVIATION = np.zeros((32, 32, 32), bool)  # by the places of three letters in the alphabet
for _word in _ABBREVIATIONS:
    _MAY_END_ABBREVIATION[tuple(ord(letter) % 32 for letter in _word.rjust(3)[-3:])] = True
_OPENERS = frozenset(
    """the a an this that these those there it he she they we i you but and so now well however
    meanwhile in what when why how if here his her our their let ok okay yeah yes thanks thank
    coming next also still after""".split()  # noqa: SIM905
)
_INITIALS = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]")
_NEXT_WORD = re.compile(r" \W{0,3}(\w*)")
# An ordinal number takes a full stop in German and Finnish.
_MONTH = re.compile(r"januar|februar|märz|mai|juni|juli|oktober|dezember|\w+kuuta|päivä\w*")
_ARTICLE = re.compile(r"(?:^| )(?:(?<!i )am|beim|zu[mr]|vom|de[mnrs]|das) \d+$")


def _ends_sentence(text: str, stop: int, end: int) -> bool:
    """Judge the full stop at `stop`, whose marks run to `end`."""
    before = text[max(stop - 12, 0) : stop].rpartition(" ")[2].lstrip("\"'“‘([").lower()
    if before in _NEVER_LAST:
        return False
    shortened = before in _SOMETIMES_LAST or (_INITIALS.fullmatch(before) and before.islower())
    if not (shortened or before == "no" or (before.isdecimal() and len(before) < 3)):
        return True
    following = match[1].lower() if (match := _NEXT_WORD.match(text, end)) else ""
    if shortened:
        return following in _OPENERS and text[end + 2 : end + 3] != "."
    if before == "no":
        return not following.isdecimal()
    return not (_MONTH.fullmatch(following) or _ARTICLE.search(text[max(stop - 12, 0) : stop].lower()))


def sentence_ends(text: str) -> list[int]:
    """Return the offset just past each sentence-final mark of single-spaced text."""
    codes = code_points(f"   {text}  ")
    marks = np.array([ord(mark) for mark in _STOPS + _WIDE_STOPS if mark in text], codes.dtype)
    stops = np.flatnonzero(np.isin(codes[3:], marks, kind="sort"))
    # Most marks need no rule: three letters come before them, and a space and a letter after.
    around = codes.take(stops + np.array([[0], [1], [2], [5]]))
    letters = ((around | 32) >= ord("a")) & ((around | 32) <= ord("z"))
    plain = letters.all(axis=0) & (codes[stops + 4] == ord(" ")) & ~_MAY_END_ABBREVIATION[*around[:3] % 32]
    ends, done = (stops[plain] + 1).tolist(), 0
    for stop in stops[~plain].tolist():
        if stop >= done and (match := _CANDIDATE.match(text, stop)):
            done = match.end()
            if match[0] != "." or _ends_sentence(text, stop, done):
                ends.append(done)
    return sorted(ends)
