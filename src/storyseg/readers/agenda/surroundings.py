"""What comes with a list and is no part of it: a mail or an invitation, a page's edges, an export's notes."""

import re
from collections.abc import Sequence
from itertools import pairwise

from storyseg.readers.agenda.layout import HEADING

_COMMENT = re.compile(r"<!--[^<>]*-->")
_LISTED = re.compile(r"\s*(?:[-*•◦▪]\s|\(?\d{1,3}[.)]\s)")
_MAIL_HEADER = re.compile(r"(?i)(?:from|sent|to|cc|subject|date|when|where|importance|attachments): .*")
_SALUTATION = re.compile(
    r"(?i)(?:hi|hello|hey|dear|hallo|liebe|bonjour)(?: [\w.]+){0,3},|hi (?:all|team|everyone)!?"
)
# Everything from one of these on is a letter's end or the tasks that are noted below an agenda.
_ENDING = re.compile(
    r"(?i)(?:(?:many )?thanks|thank you|cheers|best|see you \w+),|(?:(?:best|kind|warm) )?regards,?"
    r"|best wishes,?|(?:yours )?(?:sincerely|faithfully),?"
    r"|mit freundlichen grü(?:ß|ss)en,?|viele grüße,?|cordialement,?"
    r"|sent from my \w+|respectfully submitted,?"
)
_TASKS = re.compile(r"(?i)action items:?")
_OFFICER = re.compile(
    r"(?i)(?:(?:town|parish|city|deputy) )?clerk(?: to the \w+(?: council)?| (?:and|&) rfo)?"
)
_NAME = re.compile(r"(?:[A-Z][\w'’.-]* ){1,3}[A-Z][\w'’-]+")
_DATE = re.compile(r"(?:Dated?:? )?(?:\d{1,2}\w* \w+|\w+ \d{1,2}\w*),? \d{4}")
# Teams, Zoom, Meet and Webex. A paragraph with such a line goes, but for what is listed in it.
_JOINING = re.compile(
    r"(?i).* is inviting you to a .*|join (?:the |a )?(?:zoom|microsoft teams|webex) meeting"
    r"|join the meeting now|microsoft teams need help\?|click here to join the meeting"
    r"|google meet joining info|join with google meet"
    r"|join (?:on your computer|by (?:phone|sip|video system)|from (?:the meeting link|a video system)).*"
    r"|(?:meeting|webinar|phone conference) (?:id|number)(?: \(access code\))?: *\d.*|passcode: *\S+"
    r"|one tap mobile|dial (?:in by phone|by your location)|or call in \(audio only\)"
    r"|find (?:a|your) local number.*|for organi[sz]ers: .*|learn more \| meeting options"
    r"|(?:[-*•] )?\+\d[\d ()-]{9,}(?:,,.*| US\b.*)?"
)
_LINE_ON_ITS_OWN = re.compile(
    r"(?i:(?:.* )?(?:page|seite) \d+ (?:of|von) \d+|.*\bpage \d+ printed on .*)"  # a page's foot
    r"|\[\^\w+\]: .*|\[[\w -]+\]: <?(?:https?|data):.*"  # a footnote, or a link's address
    r"|!\[[^\]]*\][\[(].*[\])]"  # a picture
)
_PAGE_NUMBER = re.compile(r"(?i)page \d+(?: of \d+)?|[-–] ?\d{1,3} ?[-–]")
_RUNNING_HEAD = re.compile(r"(?i)(?=.*\bagenda\b)(?=.*\d{4}).{0,80}")
_REMARK_MARK = re.compile(r"\[[a-z]{1,2}\]")


def without_surroundings(lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the lines of the list, and the others that hold words."""
    lines = _COMMENT.sub("", "\n".join(lines)).split("\n")
    lines, remarks = _without_remarks(lines)
    texts = [" ".join(line.split()) for line in lines]
    dropped = {*_opening(texts), *_joining_details(texts), *_page_edges(texts), *_clerk(texts)}
    dropped.update(range(_ending(texts), len(texts)))
    kept = [line for at, line in enumerate(lines) if at not in dropped or not texts[at]]
    return kept, [texts[at] for at in sorted(dropped) if re.search(r"[^\W_]", texts[at])] + remarks


def _without_remarks(lines: list[str]) -> tuple[list[str], list[str]]:
    """Google Docs marks a comment's place with [a], and gives its text at the end after the same mark."""
    start = next((at for at, line in enumerate(lines) if line.startswith("[a]")), 0)
    if not any("[a]" in line for line in lines[:start]):
        return lines, []
    return [_REMARK_MARK.sub("", line) for line in lines[:start]], list(filter(None, lines[start:]))


def _opening(texts: Sequence[str]) -> range:
    """Return a Markdown file's front matter, or a mail's header and its salutation."""
    if texts[0] == "---" and "---" in texts[2:] and re.match(r"\w+:", texts[1]):
        return range(texts.index("---", 2) + 1)
    stop = 0
    if texts[0].startswith("From: ") and any(map(_MAIL_HEADER.fullmatch, texts[1:2])):
        stop = next((at for at, text in enumerate(texts) if not _MAIL_HEADER.fullmatch(text)), 0)
    first = next((at for at in range(stop, len(texts)) if texts[at]), 0)
    if not _SALUTATION.fullmatch(texts[first]):
        return range(stop)
    # What the writer says before the list goes with the salutation.
    return range(next((at for at in range(first, len(texts)) if _LISTED.match(texts[at])), first + 1))


def _ending(texts: Sequence[str]) -> int:
    """Return where a letter's close begins, or the list of tasks below a list of items."""
    listed = [at for at, text in enumerate(texts) if _LISTED.match(text)]
    last = max((at for at in listed if not _JOINING.fullmatch(texts[at])), default=0)
    for at, text in enumerate(texts):
        if at > last and _ENDING.fullmatch(text):
            return at
        if (
            _TASKS.fullmatch(text.strip("#* "))
            and at + 1 in listed
            and listed[0] < at
            and _is_one_list(texts[:at])
        ):
            return at
    return len(texts)


def _is_one_list(texts: Sequence[str]) -> bool:
    """It has no other section, unlike a council's agenda of "Consent items" and "Action items"."""
    start = next((at for at, text in enumerate(texts) if HEADING.fullmatch(text.strip("#* "))), None)
    return start is not None and all(text[0] in "-*•" for text in texts[start + 1 :] if text)


def _joining_details(texts: Sequence[str]) -> list[int]:
    found: list[int] = []
    blanks = [-1, *(at for at, text in enumerate(texts) if not text), len(texts)]
    for above, below in pairwise(blanks):
        paragraph = range(above + 1, below)
        details = [at for at in paragraph if _JOINING.fullmatch(texts[at])]
        is_listed = any(_LISTED.match(texts[at]) for at in paragraph if at not in details)
        if details and is_listed:
            found += details
        elif details:  # lines above the first are the event's name and time only if a list follows
            has_list = any(map(_LISTED.match, texts[below:]))
            found += paragraph if has_list and not found else range(details[0], below)
    return found


def _page_edges(texts: Sequence[str]) -> list[int]:
    found = [
        at for at, text in enumerate(texts) if _LINE_ON_ITS_OWN.fullmatch(text) and not _LISTED.match(text)
    ]
    for at, text in enumerate(texts):
        if _PAGE_NUMBER.fullmatch(text):
            beside = (
                near
                for near in range(max(at - 2, 0), min(at + 3, len(texts)))
                if not _LISTED.match(texts[near])
            )
            found += [at, *(near for near in beside if _RUNNING_HEAD.fullmatch(texts[near]))]
    return found


def _clerk(texts: Sequence[str]) -> list[int]:
    """Return the clerk's signature at the end: a name, the office and perhaps a date."""
    last = [at for at, text in enumerate(texts) if text][-3:]
    for name, office in pairwise(last):
        is_signed = _NAME.fullmatch(texts[name]) and _OFFICER.fullmatch(texts[office])
        if is_signed and all(_DATE.fullmatch(texts[at]) for at in last if at > office):
            return [at for at in last if at >= name]
    return []
