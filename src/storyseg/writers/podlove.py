"""Podlove Simple Chapters, version 1.2."""

from html import escape

from storyseg.story import Result
from storyseg.writers.chapters import chapters_of
from storyseg.writers.spelling import full_clock


def render_podlove(result: Result) -> str:
    chapters = "".join(
        f'  <psc:chapter start="{full_clock(chapter.start)}" title="{escape(chapter.title)}"/>\n'
        for chapter in chapters_of(result)
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<psc:chapters version="1.2" xmlns:psc="http://podlove.org/simple-chapters">\n'
        f"{chapters}</psc:chapters>\n"
    )
