"""Where punctuation ends a sentence. No rule looks at case, so capitals give the same answer."""

import re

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
    if len(before) > 2 and before.isalpha() and before not in _ABBREVIATIONS:  # nearly every case
        return True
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
    return [
        match.end()
        for match in _CANDIDATE.finditer(text)
        if match[0] != "." or _ends_sentence(text, match.start(), match.end())
    ]
