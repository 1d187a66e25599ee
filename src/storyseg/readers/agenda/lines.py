"""A list as people type one: the titles, without their bullets, numbers, times, heading and notes."""

import html
import logging
import re
from collections.abc import Sequence
from itertools import compress, pairwise

from storyseg.readers.agenda.layout import HEADING, Line, first_item, notes, unwrapped
from storyseg.readers.agenda.numbering import without_numbers
from storyseg.readers.agenda.schedule import without_first_times, without_last_times

log = logging.getLogger(__name__)

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u200b\u2060\ufeff\u00ad\x00-\x08\x0e-\x1f]")
_RULE = re.compile(r"[-=_*~#|: ]{3,}|```\w*|[-*•]|<!--.*-->")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_HASHES = re.compile(r"(#{1,6})(?:\s+|(?=#|[^\W\d]+\s))")
_BULLET = re.compile(
    r"(?:(?:[-*+>–—]|(?:[^\w\s]|[oØü])(?=\t))\s+|-(?=[^\W\d])"
    r"|[•◦▪▫‣⁃·・●○■□►▶➢➤→☐☑☒✓✔✅\uf0a7\uf0b7]\ufe0f?\s*|\[[ xX]?\]\s*)+"
)
_EMOJI = re.compile("[\u2190-\u2bff\U0001f300-\U0001faff]\ufe0f? ?")
# Where an item's papers are: a page or an address.
_REFERENCE = re.compile(
    r"(?i)(?:\s?[(\[](?:pages?|pp?\.) ?\d+(?: ?[-–] ?\d+)?[)\]]|\s?(?<!\.)\.{4,}\s?\d+"
    r"|(?:\s[-–—]|:)?\s[(<]?https?://\S+)$"
)
_ENTITY = re.compile(r"&(?:[a-z]{2,6}|#\d{2,5});")
# How a newsroom presents a story.
_FORMAT = re.compile(r"\s[(\[](?:PKG|VO|SOT|VO[/ -]?SOT|OOV|RDR|READER|CLIP|COPY|VOICER|WRAP|SOTVO)[)\]]$")
_MARKUP = (
    (re.compile(r"!?\[([^\[\]]*)\]\((?=[^()\s]*[/.#])(?:[^()\s]|\([^()\s]*\))*\)"), r"\1"),
    (re.compile(r"(?<!\w)\*\*(?=\S)([^*]+)\*\*"), r"\1"),
    (re.compile(r"^([*_])([^*_\s][^*_]*)\1$"), r"\2"),
    (re.compile(r"<(b|i|u|em|strong)>([^<>]*)</\1>"), r"\2"),
    (re.compile(r"`([^`]+)`"), r"\1"),
    (re.compile(r"(?<!\S)\*(?=\w)([^*]*\w)\*(?!\w)"), r"\1"),
    (re.compile(r"(?<!\S)==(?=\w)([^=]+)=="), r"\1"),
    (re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]"), r"\1"),  # a wiki's link
    (re.compile(r"~~[^~]+~~|\[\^\w+\]| \{#[^{}\s]+\}$"), ""),  # struck out; a footnote's mark; an anchor
    (re.compile(r"^([-=*])\1{2,} ?(\w[^=*]*?) ?\1{3,}$"), r"\2"),  # as in "=== BREAK ==="
    (re.compile(r"\\([-\\`*_\[\]#.<>|&!+=()~])"), r"\1"),
)


def list_items(texts: Sequence[str], name: str) -> list[str]:
    """Return the titles among the lines of a list, and name what else it holds."""
    lines = unwrapped(_without_labels(_lines(_split_if_inline(texts))))
    first = first_item(lines)
    if above := [line.text for line in lines[:first] if not HEADING.fullmatch(line.text)]:
        log.info("%s: taken for a heading, not for items: %.200s", name, " / ".join(above))
    are_notes = notes(lines[first:])
    name_notes([line.text for line in compress(lines[first:], are_notes)], name)
    items = [line.text for line, is_note in zip(lines[first:], are_notes, strict=True) if not is_note]
    return [_FORMAT.sub("", _REFERENCE.sub("", title)) for title in _one_column(items, name)]


def name_notes(texts: Sequence[str], name: str) -> None:
    """Say which lines were left out as notes, if any were."""
    if texts:
        log.info(
            "%s: %d of its lines taken for notes, not for items: %.200s", name, len(texts), " / ".join(texts)
        )


def without_markup(text: str) -> str:
    """Return a line or a cell without its emphasis, links and control characters."""
    text = _INVISIBLE.sub("", text)
    for pattern, plain in _MARKUP:
        text = pattern.sub(plain, text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\xa0", " "), text).strip()


def _split_if_inline(texts: Sequence[str]) -> Sequence[str]:
    """Give each item of a list on one line, as in "Agenda: 1) Fees 2) Buoys", a line."""
    filled = [text for text in texts if text.strip()]
    if len(filled) != 1:
        return texts
    numbers = [int(number) for number in re.findall(r"(?<!\S)\(?(\d+)[.)] ", filled[0])]
    if len(numbers) < 2 or numbers != list(range(1, len(numbers) + 1)):
        return texts
    return re.split(r"[,;]?\s(?=\(?\d+[.)] )", filled[0])


def _lines(texts: Sequence[str]) -> list[Line]:
    """Return the lines that hold words, without their bullets and Markdown."""
    lines: list[Line] = []
    apart = False
    has_headings = sum(raw.startswith("#") for raw in texts) > 1
    for raw in texts:
        text = re.sub(r"\s+", lambda gap: "\t" if "\t" in gap[0] else " ", _INVISIBLE.sub("", raw)).strip()
        if not text or _RULE.fullmatch(text.replace("\t", " ")):
            if _UNDERLINE.fullmatch(text) and len(lines) == 1 and not (apart or lines[0].marked):
                lines[0].level = 1
            apart = True
            continue
        line = Line(text, len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip()), len(raw.rstrip()), apart)
        hashes = _HASHES.match(text)
        if hashes and (hashes[0] != "#" or has_headings):  # else it is a hashtag
            line.level, text = len(hashes[1]), re.sub(r" #+$", "", text[hashes.end() :])
        if bullet := _BULLET.match(text):
            line.marked, text = True, text[bullet.end() :]
        line.text, apart = without_markup(text), False
        if line.text or not text:  # else it was struck out
            lines.append(line)
    return lines


def _without_labels(lines: Sequence[Line]) -> list[Line]:
    """A time may stand before the number or after it. A label on a line of its own is the next line's."""
    steps = (_without_emoji, without_first_times, without_last_times, without_numbers)
    for step in (*steps, without_first_times, without_last_times):
        for line, text in zip(lines, step([line.text for line in lines]), strict=True):
            line.marked |= text != line.text and step is not without_last_times
            line.numbered |= text != line.text and step in (without_numbers, without_first_times)
            line.text = text
    for line, below in pairwise(lines):
        if not line.text:
            below.marked, below.apart, below.indent = True, line.apart, line.indent
    return [line for line in lines if line.text]


def _without_emoji(texts: Sequence[str]) -> list[str]:
    """An emoji is a bullet where most lines start with the same one."""
    starts = [match[0] if (match := _EMOJI.match(text)) else "" for text in texts]
    bullet = max(set(starts), key=starts.count, default="")
    is_usual = 2 * starts.count(bullet) > len(texts) > 1
    return [text.removeprefix(bullet) if is_usual else text for text in texts]


def _one_column(texts: Sequence[str], name: str) -> list[str]:
    """Of columns that tabs set apart, keep the first, unless it repeats itself as presenters do."""
    rows = [text.split("\t") for text in texts]
    wide = [row for row in rows if len(row) > 1]
    if len(wide) < 2:
        return list(texts)
    column = int(len({row[0] for row in wide}) < len({row[1] for row in wide}) == len(wide))
    others = (cell for row in wide for cell in row[:column] + row[column + 1 :])
    log.info("%s: taken for other columns, not for titles: %.200s", name, " / ".join(dict.fromkeys(others)))
    return [row[column] if len(row) > 1 else row[0] for row in rows]
