"""Where punctuation ends a sentence. No rule looks at case, so capitals give the same answer."""

import re

_CLOSERS = "\"'”’»)\\]」』）"
_CANDIDATE = re.compile(
    # Marks and their closing quotes, which tokenised text sets apart, and then a space...
    rf"[.?!…؟।。？！](?:(?<=[.?!…؟।])[.?!…{_CLOSERS}]*+(?: (?:''|[.?!”)\]]++)(?= |$))*+(?= )"
    # ...or a full-width mark, which needs none.
    rf"|(?<=[。？！])[。？！{_CLOSERS}]*+)"
)
_NEVER_LAST = frozenset(
    """mr mrs ms dr prof sen gov gen lt col sgt capt cmdr adm maj cpl pvt rev hon pres rep mt ft st vs v
    e.g i.e cf approx messrs mme mlle z.b bzw ca nr sra srta esim""".split()  # noqa: SIM905
)
_SOMETIMES_LAST = frozenset(
    """jr sr inc corp co ltd bros etc jan feb aug sept oct nov dec ave blvd dept fig vol lb lbs oz
    ph.d calif fla usw""".split()  # noqa: SIM905
)
_OPENERS = frozenset(
    """the a an this that these those there it he she they we i you but and so now well however
    meanwhile in what when why how if here his her our their let ok okay yeah yes thanks thank
    coming next also still after""".split()  # noqa: SIM905
)
_INITIALS = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]")
_NEXT_WORD = re.compile(r" \W{0,3}(\w*)")


def _ends_sentence(text: str, stop: int, end: int) -> bool:
    """Judge the full stop at `stop`, whose marks run to `end`."""
    before = text[max(stop - 12, 0) : stop].rpartition(" ")[2].lstrip("\"'“‘([").lower()
    if before in _NEVER_LAST:
        return False
    shortened = before in _SOMETIMES_LAST or _INITIALS.fullmatch(before)
    if not (shortened or before == "no" or (before.isdecimal() and len(before) < 3)):
        return True
    following = match[1].lower() if (match := _NEXT_WORD.match(text, end)) else ""
    if shortened:
        return following in _OPENERS and text[end + 2 : end + 3] != "."
    return not following.isdecimal() if before == "no" else not _MONTH.fullmatch(following)


# A day's number takes a full stop in German and Finnish.
_MONTH = re.compile(r"januar|februar|märz|mai|juni|juli|oktober|dezember|\w+kuuta|päivä\w*")


def sentence_ends(text: str) -> list[int]:
    """Return the offset just past each sentence-final mark of single-spaced text."""
    return [
        match.end()
        for match in _CANDIDATE.finditer(text)
        if match[0] != "." or _ends_sentence(text, match.start(), match.end())
    ]
