"""TTML, SAMI and HTML: languages, clocks and speakers."""

from html import escape

import pytest
from readers.transcript_samples import LINES, SAMPLES, TEXT, WORDS, clock, each, ms, short, ttml

from storyseg.errors import InputError, NotTranscriptError
from storyseg.readers.transcripts import parse_transcript
from storyseg.transcript import Timecode

FOREIGN = "Die Fähre fällt aus."


def cues_of(text):
    return parse_transcript(text, "news").cues


def said(text):
    return " ".join(cue.text for cue in cues_of(text))


def p(line, content=None, attributes="", shift=0):
    times = f'begin="{clock(line.start + shift)}" end="{clock(line.end + shift)}"'
    return f"<p {times} {attributes}>{content or escape(line.text)}</p>"


def div(language, form):
    return f'<div xml:lang="{language}">{each(form)}</div>'


@pytest.mark.parametrize(
    ("own", "body"),
    [
        ("en", div("en", p) + div("de", lambda s: p(s, FOREIGN))),
        ("", div("en", p) + div("de", lambda s: p(s, FOREIGN, shift=0.5))),
        ("en", div("de", lambda s: p(s, FOREIGN)) + div("en-GB", p)),
        ("en", each(lambda s: p(s) + p(s, FOREIGN, 'xml:lang="de"'))),
        (
            "en",
            each(lambda s: p(s, f'<span>{escape(s.text)}</span><br/><span xml:lang="de">{FOREIGN}</span>')),
        ),
        ("en", each(lambda s: p(s, f'{escape(s.text)}<br/><span xml:lang="de">{FOREIGN}</span>'))),
        ("en", each(lambda s: p(s, f'{escape(s.text)}<span ttm:role="x-translation">{FOREIGN}</span>'))),
    ],
)
def test_a_second_language_at_the_same_times_is_left_out(own, body):
    assert [cue[:3] for cue in cues_of(ttml(body, f'xml:lang="{own}"'))] == [line[:3] for line in LINES]


@pytest.mark.parametrize(
    "body",
    [
        each(lambda s: p(s, attributes=f'xml:lang="{"cy" if s.speaker == "Odo" else "en"}"')),
        each(lambda s: p(s, '<span xml:lang="fr">{}</span> {}'.format(*escape(s.text).split(" ", 1)))),
        each(
            lambda s: p(
                s, '<span xml:lang="fr">{}</span> <span>{}</span>'.format(*escape(s.text).split(" ", 1))
            )
        ),
    ],
)
def test_another_language_that_is_spoken_stays(body):
    assert said(ttml(body, 'xml:lang="en"')) == TEXT


@pytest.mark.parametrize("parameters", ["", 'ttp:timeBase="media" ttp:frameRate="25"'])
@pytest.mark.parametrize("shift", [3600, 3900, 7400, 25500])
def test_media_time_is_an_offset_however_late_it_starts(parameters, shift):
    assert cues_of(ttml(each(lambda s: p(s, shift=shift)), parameters))[0].start == shift + 2


@pytest.mark.parametrize("parameters", ['ttp:frameRate="25"', 'ttp:timeBase="smpte" ttp:frameRate="25"'])
@pytest.mark.parametrize("hour", [1, 10])
def test_timecode_counts_from_the_hour_of_its_timeline(parameters, hour):
    body = each(lambda s: f'<p begin="{hour:02}:05:{int(s.start):02}:10">{escape(s.text)}</p>')
    transcript = parse_transcript(ttml(body, parameters), "news")
    assert (transcript.cues[0].start, transcript.timecode.origin) == (302.4, 3600 * hour)


def test_media_time_may_keep_a_broadcaster_s_ten_hours():
    transcript = parse_transcript(ttml(each(lambda s: p(s, shift=36000)), 'ttp:frameRate="25"'), "news")
    assert (transcript.cues[0].start, transcript.timecode) == (2, Timecode(36000, 25))


@pytest.mark.parametrize("base", ["smpte", "media"])
def test_a_negative_begin_takes_the_timeline_s_hour_away(base):
    body = each(lambda s: f'<p begin="01:00:{int(s.start):02}:10">{escape(s.text)}</p>')
    text = ttml(f'<div begin="-01:00:00:00">{body}</div>', f'ttp:timeBase="{base}" ttp:frameRate="25"')
    assert cues_of(text)[0].start == 2.4


@pytest.mark.parametrize("name", ["ttml_apple", "ttml_relative"])
def test_a_timed_span_keeps_its_own_end(name):
    assert [cue[:4] for cue in cues_of(SAMPLES[name].decode())] == [word[:4] for word in WORDS]


def sami(body, styles=".DECC {Name: Deutsch; lang: de-DE;}"):
    head = f"<HEAD><STYLE><!-- .ENCC {{Name: English; lang: en-GB;}} {styles} --></STYLE></HEAD>"
    return f"<SAMI>{head}<BODY>{body}</BODY></SAMI>"


def sync(line, *captions):
    shown = "".join(f"<P Class={style}>{escape(text)}" for style, text in captions)
    cleared = "".join(f"<P Class={style}>&nbsp;" for style, _ in captions)
    return f"<SYNC Start={ms(line.start)}>{shown}\n<SYNC Start={ms(line.end)}>{cleared}"


@pytest.mark.parametrize(
    "body",
    [
        each(lambda s: sync(s, ("ENCC", s.text))),
        each(lambda s: sync(s, ("DECC", FOREIGN), ("ENCC", s.text))),
        each(lambda s: sync(s, ("ENCC", s.text))) + each(lambda s: sync(s, ("DECC", FOREIGN))),
    ],
)
def test_sami_is_read_in_its_first_language(body):
    assert [cue[:3] for cue in cues_of(sami(body))] == [line[:3] for line in LINES]


@pytest.mark.parametrize("styles", ["", ".Ilse {color: red} .Odo {color: blue}"])
def test_a_class_per_speaker_is_no_second_language(styles):
    body = each(lambda s: f"<SYNC Start={ms(s.start)}><P Class={s.speaker}>{escape(s.text)}")
    assert said(sami(body, styles)) == TEXT


@pytest.mark.parametrize(("own", "other", "lag"), [("ENG", "GER", 0), ("UKCC", "ATCC", 0.1)])
def test_a_language_that_is_not_declared_is_left_out_too(own, other, lag):
    body = each(
        lambda s: (
            f"<SYNC Start={ms(s.start)}><P Class={own}>{escape(s.text)}"
            f"<SYNC Start={ms(s.start + lag)}><P Class={other}>{FOREIGN}"
        )
    )
    assert said(sami(body)) == TEXT


@pytest.mark.parametrize("shift", [3600, 25500, 36000])
def test_sami_counts_from_zero(shift):
    body = each(lambda s: f"<SYNC Start={ms(s.start + shift)}><P>{escape(s.text)}")
    assert cues_of(sami(body))[0].start == shift + 2


def test_a_page_s_footer_is_not_said():
    assert said(f"<html><p>{escape(TEXT)}</p><footer>All rights reserved</footer></html>") == TEXT


def test_sami_names_a_speaker_as_the_source():
    body = each(
        lambda s: (
            f"<SYNC Start={ms(s.start)}><P Class=ENCC ID=Source>{s.speaker}<P Class=ENCC>{escape(s.text)}"
        )
    )
    assert [(cue.text, cue.speaker) for cue in cues_of(sami(body))] == [(s.text, s.speaker) for s in LINES]


def test_a_damaged_sync_is_refused():
    with pytest.raises(InputError, match="'2o00' is not a time"):
        cues_of(sami("<SYNC Start=2o00><P>Hello."))


def test_a_page_saved_by_a_browser_is_the_same_transcript():
    body = SAMPLES["podcast_html"].decode()
    page = f"\n<!-- saved from url=(0011)about:blank -->\n<html><h1>Harbour news</h1>{body}</html>"
    assert cues_of(page) == cues_of(body)


def test_times_on_a_page_without_cite_are_read_as_they_are_shown():
    cues = cues_of(each(lambda s: f"<p><time>{short(s.start)}</time>{escape(s.text)}</p>"))
    assert [cue[:2] for cue in cues] == [line[:2] for line in LINES]


def test_a_time_and_a_citation_in_an_article_are_words():
    page = "<p>Doors open at <time>19:30</time> for <cite>The Moth</cite> tonight.</p>"
    assert said(page) == "Doors open at 19:30 for The Moth tonight."


def test_an_xmp_sidecar_is_no_transcript():
    with pytest.raises(NotTranscriptError):
        cues_of(f'<?xpacket begin=""?><x:xmpmeta xmlns:x="adobe:ns:meta/">{FOREIGN}</x:xmpmeta>')
