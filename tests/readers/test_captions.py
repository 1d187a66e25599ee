"""Marks, labels, repeats and times in captions."""

import json
from fractions import Fraction

import pytest
from readers.transcript_samples import LINES, SAMPLES, TEXT, scc_words, srt, stl, stl_block, ttml, vtt

from storyseg.readers.transcripts import parse_transcript, read_transcript
from storyseg.transcript import Opening, Timecode


def cues_of(text):
    return parse_transcript(text, "news").cues


def in_turn(*texts):
    """Read cues of two seconds that follow without a gap."""
    return cues_of(srt((text, 2 * at, 2 * at + 2) for at, text in enumerate(texts)))


def said(cues):
    return " ".join(cue.text for cue in cues)


def test_chevrons_mark_turns_and_stories_and_share_the_time():
    cues = in_turn(">>> Ferry news. &gt;&gt; Thank you.", ">>", "Now, moths.>>> Rain")
    assert [(cue.text, cue.opens) for cue in cues] == [
        ("Ferry news.", Opening.STORY),
        ("Thank you.", Opening.TURN),
        ("Now, moths.", Opening.TURN),
        ("Rain", Opening.STORY),
    ]
    assert cues[1].start == pytest.approx(1, abs=0.1)


def test_an_unnamed_turn_ends_a_named_one():
    cues = in_turn(">> Reporter: It sank.", "Nobody was hurt.", ">> Thank you.")
    assert [cue.speaker for cue in cues] == ["Reporter", "Reporter", None]


def test_a_dash_is_a_turn_only_where_a_sentence_may_begin():
    cues = in_turn("- Is it late?\n- Very.", "It was cold", "- very cold - at\n-5 degrees.")
    assert said(cues) == "Is it late? Very. It was cold - very cold - at -5 degrees."
    assert [cue.opens for cue in cues[:3]] == [Opening.TURN, Opening.TURN, Opening.NOTHING]


def test_sounds_are_not_words():
    cues = in_turn("♪ [door\nslams] ♪", "It rose (by half) today [laughs].", "(AUDIENCE LAUGHING) Yes.")
    assert said(cues) == "It rose (by half) today. Yes."


def test_two_voices_in_one_cue_and_ruby_text():
    cues = cues_of(vtt([("<v A&amp;B>Ready?\n<v C>Yes, <ruby>Kyoto<rt>note</rt></ruby>.", 0, 4)]))
    assert [(cue.speaker, cue.text) for cue in cues] == [("A&B", "Ready?"), ("C", "Yes, Kyoto.")]


def test_names_need_no_capitals_where_every_cue_has_one():
    names = ["ilse's phone", "The Quay (room 2)"]
    cues = in_turn(*(f"{names[at % 2]}: Line {at}." for at in range(4)))
    assert [cue.speaker for cue in cues] == names * 2


@pytest.mark.parametrize(
    ("form", "names"),
    [
        ("{}: ", ["Rene\u0301e", "Ilse van Dam"]),
        ("{}: ", ["सुनीता", "राहुल"]),
        ("{}：", ["记者", "王明"]),
        ("({})", ["speaker 0", "speaker 1"]),
    ],
)
def test_labels_in_other_scripts_and_forms(form, names):
    cues = in_turn(*(form.format(names[at % 2]) + f"Line {at}." for at in (0, 1, 2)), "Line 3.", "Line 4.")
    assert said(cues) == "Line 0. Line 1. Line 2. Line 3. Line 4."
    assert [cue.speaker for cue in cues[:3]] == [*names, names[0]]


def test_a_guest_who_speaks_once_is_a_speaker():
    cues = in_turn("Ilse: Hello.", "Odo: Hello there.", "And more.", "Dr. Pell: Thanks.", "Ilse: Goodbye.")
    assert [cue.speaker for cue in cues] == ["Ilse", "Odo", "Odo", "Dr. Pell", "Ilse"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Breaking News: the ferry sank.", "It went down near\nSkerne: a small port."],
        ["Here is the news.", "Skerne: the ferry sank.", "Dunlow: a moth was seen."],
        ["Star Wars: A New Hope is back.", "It opens today."],
        ["Row, row, row your boat\nGently down the stream", "Gently down the stream\nLife is but a dream"],
        ["He said: no.", "She wept.", "He said: yes."],
        ["A < b and c > d, R&D, x&notes <3", "A --> B"],
        ["The year was\n1987", "1988", "10:30"],
        ["No.", "No.\nI will not.", "Go on.", "Go on."],
        ["We shall win the cup!", "We shall win the cup!"],
        ["No.", "No. No.", "No. No. No.", "Fine."],
        ["It was [never] late.", "[The skipper] said so [sic].", "We met [Ilse Varn] there."],
        ["It was the", "[former]", "Mayor who said so."],
        ["Odo (who sings for Skerne) won.", "The band (live music) came.", "It shuts (opens Monday) soon."],
        ["He said [noise levels] were high.", "Poetry (and music) won.", "[He never came back.]"],
        ["NORWAY: Talks resume.", "FLOODS: Rivers rise.", "SKERNE: The ferry sank."],
        ["GAZA: Talks resume.", "CHINA: Prices fall.", "GAZA: Aid arrives.", "CHINA: Exports rise."],
        ["Open D:\\News\\home now.", "Then docs\\new."],
    ],
)
def test_words_that_look_like_something_else_are_kept(texts):
    assert said(in_turn(*texts)) == " ".join(" ".join(texts).split())


def test_text_after_a_blank_line_stays_in_its_cue():
    assert said(in_turn("One part.\n\nAnother part.", "The end.")) == "One part. Another part. The end."


def test_roll_up_keeps_a_row_that_is_said_twice():
    cues = in_turn("HELLO.", "HELLO.\nGO ON.", "GO ON.\nGO ON.", "GO ON.\nTHANKS.")
    assert said(cues) == "HELLO. GO ON. GO ON. THANKS."


def test_a_loop_is_read_once_with_a_warning(caplog):
    assert said(in_turn(*["Thanks for watching this."] * 9, "Rain.")) == "Thanks for watching this. Rain."
    assert "loops at 2 s" in caplog.text


@pytest.mark.parametrize(
    ("text", "count", "seconds", "kept"),
    [
        ("We shall not be moved!", 12, 2, 12),
        ("We shall not be moved!", 5, 1, 5),
        ("go", 30, 0.3, 30),
        ("We shall not be moved!", 5, 0.5, 1),
        ("We shall not be moved!", 40, 2, 1),
    ],
)
def test_a_chant_stays_unless_nobody_could_keep_it_up(text, count, seconds, kept):
    cues = cues_of(srt((text, at * seconds, (at + 1) * seconds) for at in range(count)))
    assert [cue.text for cue in cues] == [text] * kept


@pytest.mark.parametrize(("no_speech", "kept"), [(0.1, 6), (0.8, 1)])
def test_whisper_says_whether_a_repeat_was_heard(no_speech, kept):
    segments = [
        {"start": at, "end": at + 2, "text": "We shall not be moved!", "no_speech_prob": no_speech}
        for at in range(0, 12, 2)
    ]
    assert len(cues_of(json.dumps({"segments": segments}))) == kept


def test_segments_of_a_stream_may_share_several_cues():
    assert said(cues_of(vtt(LINES[:4]) + vtt(LINES[1:]))) == TEXT


@pytest.mark.parametrize("size", [2, 3])
def test_short_joined_files_count_on(size):
    parts = [srt((f"Line {at + n}.", 4 * n, 4 * n + 4) for n in range(size)) for at in range(0, 6, size)]
    assert [cue.start for cue in cues_of("".join(parts))] == [0, 4, 8, 12, 16, 20]


def test_a_twelve_hour_clock_may_run_all_day():
    hours = [9, 10, 11, 12, 1, 2, 3, 4, 5, 6, 7]
    cues = cues_of("".join(f"[{hour:02}:30:00] {TEXT}\n" for hour in hours))
    assert [cue.start for cue in cues] == [3600 * at for at in range(len(hours))]


def test_a_word_alone_above_the_times_of_srt_is_no_identifier():
    assert said(cues_of(srt(LINES[:2]).replace("\n2\n", "\nGoodbye.\n"))).count("Goodbye.") == 1


def test_unpadded_teams_times_count_whole_milliseconds():
    cues = cues_of("WEBVTT\n\n0:0:8.40 --> 0:0:9.5\nOne.\n\n0:10:12.40 --> 0:10:13.0\nTwo.\n")
    assert [cue[1:3] for cue in cues] == [(8.04, 9.005), (612.04, 613)]
    assert cues_of("1\n00:00:08,40 --> 00:00:09,5\nOne.\n")[0][1:3] == (8.4, 9.5)


def test_a_wrong_time_does_not_move_words():
    lines = [*LINES[:3], LINES[3]._replace(start=3, end=5), *LINES[4:]]
    cues = cues_of(srt(lines))
    assert said(cues) == TEXT
    assert [cue.start for cue in cues] == [2, 8, 14, LINES[2].end, 26, 32]


def test_joined_files_count_on(caplog):
    cues = cues_of(srt(LINES) + srt(LINES))
    assert said(cues) == f"{TEXT} {TEXT}"
    assert cues[6].start == pytest.approx(LINES[-1].end + 2)
    assert "clock starts again" in caplog.text


def test_overlapping_voices_have_real_times():
    turns = [
        ("<v A>So we begin", 0, 3),
        ("<v B>Mm hm", 2.5, 2.9),
        ("<v A>with costs", 4, 6),
        ("<v B>Go on", 9, 10),
    ]
    transcript = parse_transcript(vtt(turns), "meeting")
    assert transcript.speech_times
    assert transcript.cues[0].end == 3


@pytest.mark.parametrize(
    ("name", "timecode"),
    [
        ("scc_roll_up", Timecode(3600, Fraction(30000, 1001), True)),
        ("scc_pop_on", Timecode(0, Fraction(30000, 1001), False)),
        ("stl", Timecode(36000, Fraction(25))),
        ("ttml_smpte", Timecode(36000, Fraction(25))),
        ("ttml_ticks", None),
        ("srt", None),
    ],
)
def test_origin_and_frame_rate_are_kept(name, timecode):
    assert read_transcript(SAMPLES[name], name).timecode == timecode


@pytest.mark.parametrize(("mark", "seconds"), [(":", 1800 * 1.001), (";", 1799.998)])
def test_scc_counts_real_seconds_from_the_hour(mark, seconds):
    lines = [f"{label}{mark}00\t{scc_words('Hi.')} 94ad" for label in ("01:00:00", "01:30:00")]
    assert [cue.start for cue in cues_of("Scenarist_SCC V1.0\n" + "\n".join(lines))] == [
        0,
        pytest.approx(seconds),
    ]


def test_scc_words_agree_with_ttconv():
    from ttconv.model import Text
    from ttconv.scc.reader import to_model

    # A special character, an extended one, a backspace, a change of style, and the second channel.
    row = f"{scc_words('Ni')} 91b0 91b0 {scc_words(' E')} 92a1 92a1 {scc_words('tax')} 94a1 94a1 91ae 91ae"
    row += f" {scc_words('end')} 1c20 {scc_words('hola')}"
    text = f"Scenarist_SCC V1.0\n\n00:00:01:00\t9420 9470 {row} 942f\n"
    theirs = "".join(
        node.get_text() for node in to_model(text).get_body().dfs_iterator() if isinstance(node, Text)
    )
    assert said(cues_of(text)) == " ".join(theirs.split()) == "Ni® Éta end"


def test_stl_joins_extensions_and_leaves_out_what_is_not_said(caplog):
    blocks = [
        stl_block(b"Reel 7", 0, 0.32),
        stl_block(b"check this", 36001, 36002, comment=1),
        stl_block(b"The fer", 36002, 36004, extension=0),
        stl_block(b"ry\x03sank.", 36002, 36004),
        stl_block(b"Nobody  was hurt.", 36003, 36003.4),
    ]
    cues = read_transcript(stl(blocks, b"00000000"), "news").cues
    assert [(cue.text, cue.start) for cue in cues] == [("The ferry sank.", 2), ("Nobody was hurt.", 3)]
    assert "Reel 7" in caplog.text


def test_ttml_times_nest_and_agents_have_names():
    head = '<metadata><ttm:agent xml:id="a"><ttm:name>Ilse Varn</ttm:name></ttm:agent></metadata>'
    body = '<div begin="1m" timeContainer="seq" ttm:agent="a">'
    body += '<p dur="50f">O<span>n</span>e.</p><p dur="500ms">Two.</p></div>'
    cues = cues_of(ttml(body, 'ttp:frameRate="25"', head))
    assert [cue[:4] for cue in cues] == [("One.", 60, 62, "Ilse Varn"), ("Two.", 62, 62.5, "Ilse Varn")]


def test_lrc_repeats_a_line_at_each_stamp_and_ends_at_an_empty_one():
    cues = cues_of("[00:01.00][00:09.00]Row, row.\n[00:04.00]Your boat.\n[00:06.50]\n")
    assert [cue[:2] for cue in cues] == [("Row, row.", 1), ("Your boat.", 4), ("Row, row.", 9)]
    assert cues[1].end == 6.5


def test_lrc_hundredths_after_a_colon_are_not_seconds():
    cues = cues_of("[00:01:20]Row, row.\n[00:04:75]Your boat.\n")
    assert [cue[:2] for cue in cues] == [("Row, row.", 1.2), ("Your boat.", 4.75)]
    assert cues_of("[ti:Row]\n[00:01:20]Row, row.\n[00:04:25]Your boat.\n")[0].start == 1.2
    assert cues_of("[00:01:20]Row, row.\n[00:01:25]Your boat.\n")[0].start == 80


def test_channels_are_merged_by_time():
    def channel(*words):
        return {
            "alternatives": [{"words": [{"word": word, "start": at, "end": at + 0.5} for word, at in words]}]
        }

    channels = [channel(("hello", 0), ("fine", 2)), channel(("well", 1))]
    cues = cues_of(json.dumps({"results": {"channels": channels}}))
    assert [(cue.text, cue.speaker) for cue in cues] == [("hello", "0"), ("well", "1"), ("fine", "0")]


def test_word_pieces_in_other_scripts():
    def whisper(*pieces):
        words = [{"word": piece, "start": at / 2, "end": at / 2 + 0.4} for at, piece in enumerate(pieces)]
        return [
            cue.text for cue in cues_of(json.dumps({"segments": [{"text": "".join(pieces), "words": words}]}))
        ]

    assert whisper("今天", "下雨。", "明天") == ["今天", "下雨。", "明天"]
    assert whisper(" 오늘", "은", " 비") == ["오늘은", "비"]
    assert whisper(' "Go', " on", '."') == ['"Go', 'on."']


@pytest.mark.parametrize("name", ["odo.v", "+1 555****123", "Odo | Quay, Inc."])
def test_a_screen_name_may_have_any_shape(name):
    cues = in_turn(*(f"{['Ilse', name][at % 2]}: Line {at}." for at in range(4)), "one thing: it sank.")
    assert said(cues) == "Line 0. Line 1. Line 2. Line 3. one thing: it sank."
    assert [cue.speaker for cue in cues[:4]] == ["Ilse", name] * 2


def test_a_common_word_and_colon_at_the_start_is_no_speaker():
    texts = "Flooding: the bridge is shut.", "More flooding is feared."
    cues = in_turn(*texts)
    assert said(cues) == " ".join(texts) and not any(cue.speaker for cue in cues)


def test_a_highlighted_line_that_is_said_twice_is_read_twice():
    cues = in_turn(*["<u>Thank</u> you.", "Thank <u>you.</u>"] * 2, "It is <u>very</u> late.")
    assert said(cues) == "Thank you. Thank you. It is very late."


def test_a_time_alone_every_five_minutes_is_no_word():
    talk = "The ferry is late again. " * 150
    cues = cues_of(f"{talk}\n00:05:00\n{talk}\n00:10:00\nGood night.\n")
    assert said(cues) == talk * 2 + "Good night."
    assert [cue.start for cue in cues[1:]] == [300, 600]


@pytest.mark.parametrize(
    "note",
    ["[door creaks]", "[printer whirring]", "(phone rings)", "[Muziek]", "[ __ ]", "(quietly)", "[BANG]"],
)
def test_a_note_between_sentences_is_no_word(note):
    assert said(in_turn("It sank.", note, f"{note} Nobody was hurt.")) == "It sank. Nobody was hurt."


def test_a_headline_among_speakers_stays_and_a_role_needs_no_second_use():
    cues = in_turn("Ilse: Hello.", "FLOODS: Rivers rise.", "Odo: Yes.", "NARRATOR: It rained.", "Ilse: Bye.")
    assert said(cues) == "Hello. FLOODS: Rivers rise. Yes. It rained. Bye."
    assert [cue.speaker for cue in cues] == ["Ilse", "Ilse", "Odo", "NARRATOR", "Ilse"]


@pytest.mark.parametrize("texts", [["Go", "Go now", "Go now please"], ["We shall win the cup!"] * 5])
def test_repeats_that_are_seconds_apart_were_spoken(texts):
    assert said(cues_of(srt((text, 6 * at, 6 * at + 2) for at, text in enumerate(texts)))) == " ".join(texts)


def test_a_chant_that_builds_up_slowly_is_no_growing_line():
    texts = ["We want", "We want justice", "We want justice now"]
    assert said(cues_of(srt((text, 4 * at, 4 * at + 4) for at, text in enumerate(texts)))) == " ".join(texts)


def test_a_break_from_substation_is_no_word():
    assert said(in_turn(r"It sank.\NNobody was hurt,\Nthey said.", r"{\an8}So\Nthere.")) == (
        "It sank. Nobody was hurt, they said. So there."
    )


@pytest.mark.parametrize(
    ("stamps", "starts", "origin"),
    [
        (["[12:59:01]", "[12:59:31]", "[01:00:11]"], [0, 30, 70], 46741),
        (["[23:59:01]", "[23:59:31]", "[00:00:11]"], [0, 30, 70], 86341),
        (["11:59:01 AM", "11:59:31 AM", "12:00:11 PM"], [0, 30, 70], 43141),
        (["[Ilse] 02:10:01\n", "[Ilse] 02:10:31\n", "[Ilse] 02:11:11\n"], [0, 30, 70], 7801),
        (["2024-02-29 23:59:01", "2024-02-29 23:59:31", "2024-03-01 00:00:11"], [0, 30, 70], 86341),
        (["01:20:01:00", "01:20:31:00", "01:21:11:00"], [1201, 1231, 1271], 3600),
        (["[01:05:01]", "[01:05:31]", "[01:06:11]"], [3901, 3931, 3971], None),
    ],
)
def test_a_clock_on_the_wall_or_a_timeline_is_no_offset(stamps, starts, origin):
    texts = [f"{line.text} " * 4 for line in LINES[:3]]
    transcript = parse_transcript("\n".join(map(" ".join, zip(stamps, texts, strict=True))), "news")
    assert [cue[:2] for cue in transcript.cues] == list(zip(map(str.strip, texts), starts, strict=True))
    assert (transcript.timecode and transcript.timecode.origin) == origin


def test_hours_and_minutes_are_told_from_minutes_and_seconds_by_the_pace():
    text = "".join(f"[{stamp}] {TEXT * 3}\n" for stamp in ("12:58", "12:59", "1:00", "1:02"))
    assert [cue.start for cue in cues_of(text)] == [0, 60, 120, 240]


def test_am_is_a_word_among_times_that_have_none():
    cues = cues_of("0:58 so tell me\n1:01 am I late\n1:04 or am I not")
    assert [cue[:2] for cue in cues] == [("so tell me", 58), ("am I late", 61), ("or am I not", 64)]


def test_stamps_inside_paragraphs_leave_speakers_and_cited_times():
    cues = cues_of(
        "# Ferry talk\n\nIlse: [00:02] She ran a mile (4:02) in the [00:06] rain.\n\n"
        "Odo: That is quick [00:10]. Very quick.\n\nIlse: It is."
    )
    assert said(cues) == "She ran a mile (4:02) in the rain. That is quick. Very quick. It is."
    assert [cue.speaker for cue in cues] == ["Ilse", "Ilse", "Odo", "Odo", "Ilse"]
    assert [cues[at].start for at in (0, 1, 3)] == [2, 6, 10]
