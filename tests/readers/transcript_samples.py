"""One invented programme, written out as each producer writes it."""

import json
import struct
from html import escape
from typing import NamedTuple

TURNS = [
    ("Ilse", "The night ferry to Skerne is cancelled for a second week."),
    ("Ilse", "Crews want a rise of 4.5 percent & longer, longer rests."),
    ("Odo", "The café on the quay has < 9 tables in use."),
    ("Odo", "Traders have one question: who pays for it?"),
    ("Ilse", "A rare moth was found in the orchard at Dunlow."),
    ("Odo", "It had not been seen there since 1952."),
]
TEXT = " ".join(sentence for _, sentence in TURNS)


class Span(NamedTuple):
    text: str
    start: float
    end: float
    speaker: str
    words: tuple = ()


def _spans():
    for number, (speaker, sentence) in enumerate(TURNS):
        starts = [round(2 + 6 * number + 0.4 * at, 2) for at in range(len(sentence.split()))]
        words = tuple(
            Span(word, start, round(start + 0.32, 2), speaker)
            for word, start in zip(sentence.split(), starts, strict=True)
        )
        yield Span(sentence, words[0].start, words[-1].end, speaker, words)


LINES = list(_spans())
WORDS = [word for line in LINES for word in line.words]


def ms(seconds):
    return round(seconds * 1000)


def clock(seconds, mark="."):
    time = ms(seconds)
    return f"{time // 3600000:02}:{time // 60000 % 60:02}:{time // 1000 % 60:02}{mark}{time % 1000:03}"


def short(seconds):
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def frames(seconds, hour=0, mark=":"):
    return f"{hour:02}:00:{int(seconds):02}:{int(seconds % 1 * 25):02}".replace(":", mark)


def tokens():
    """Each word in two pieces, of which the first has the space."""
    pieces = [((f" {w.text[:2]}", w.start, w.start + 0.1), (w.text[2:], w.start + 0.1, w.end)) for w in WORDS]
    return [piece for pair in pieces for piece in pair if piece[0]]


def each(form, spans=LINES, joint="\n"):
    return joint.join(map(form, spans)) + "\n"


def srt(cues):
    return "".join(
        f"{number}\n{clock(start, ',')} --> {clock(end, ',')}\n{text}\n\n"
        for number, (text, start, end, *_) in enumerate(cues, 1)
    )


def vtt(cues):
    return "WEBVTT\n\n" + "".join(f"{clock(cue[1])} --> {clock(cue[2])}\n{cue[0]}\n\n" for cue in cues)


def youtube_rolling(stamps):
    cues, above = [], " "
    for line in LINES:
        timed = "".join(f"<{clock(word.start)}><c> {escape(word.text)}</c>" for word in line.words[1:])
        row = line.words[0].text + timed if stamps else line.text
        cues.append((f"{above}\n{row}", line.start, line.start + 5.99))
        above = escape(line.text) if stamps else line.text
        cues.append((f"{above}\n ", line.start + 5.99, line.start + 6))
    return cues


def roll_up():
    rows = [line.text for line in LINES]
    return srt(("\n".join(rows[max(at - 2, 0) : at + 1]), s.start, s.start + 6) for at, s in enumerate(LINES))


def growing():
    return srt(
        (" ".join(word.text for word in line.words[:count]), *line.words[count - 1][1:3])
        for line in LINES
        for count in range(1, len(line.words) + 1)
    )


def scc_words(text):
    codes = [0x5C if letter == "é" else ord(letter) for letter in text] + [0] * (len(text) % 2)
    return bytes(code | (0 if code.bit_count() % 2 else 0x80) for code in codes).hex(" ", 2)


def scc_roll_up():
    return "Scenarist_SCC V1.0\n\n" + each(
        lambda s: f"01:00:{int(s.start):02};00\t9425 9425 94ad 94ad 9470 9470 {scc_words(s.text)}\n"
    )


def scc_pop_on():
    def caption(line):
        top, _, bottom = line.text.partition(" ")  # the lower row is sent first
        load = f"9420 9420 94ae 94ae 9470 9470 {scc_words(bottom)} 94d0 94d0 {scc_words(top)}"
        second = int(line.start)
        return f"00:00:{second - 2:02}:00\t{load}\n\n00:00:{second:02}:00\t942c 942c 942f 942f\n"

    return "Scenarist_SCC V1.0\n\n" + each(caption)


def stl_block(text, start, end, *, extension=0xFF, comment=0):
    def code(time):
        return bytes([int(time // 3600), int(time // 60 % 60), int(time % 60), round(time % 1 * 25)])

    fields = (0, 0, extension, 0, code(start), code(end), 20, 2, comment, text.ljust(112, b"\x8f"))
    return struct.pack("<BHBB4s4sBBB112s", *fields)


def stl(blocks, start=b"10000000"):
    header = b"850STL25.0110009".ljust(238) + b"%05d" % len(blocks)
    return (header.ljust(256) + start).ljust(1024) + b"".join(blocks)


def stl_sample():
    def field(text):
        return b"\x0d\x0b\x0b" + text.replace("é", "\xc2e").encode("latin-1").replace(b" ", b"\x8a\x8a", 1)

    return stl([stl_block(field(line.text), 36000 + line.start, 36000 + line.end) for line in LINES])


def ttml(body, parameters="", head=""):
    spaces = 'xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="urn:p" xmlns:ttm="urn:m" xmlns:x="urn:x"'
    return f"<tt {spaces} {parameters}><head>{head}</head><body><div>{body}</div></body></tt>"


def ttml_words(line, origin, extra, gap):
    spans = (
        f'<span begin="{w.start - origin:.2f}s" end="{w.end - origin:.2f}s"{extra}>{escape(w.text)}</span>'
        for w in line.words
    )
    return f'<p begin="{line.start}" end="{line.end}" ttm:agent="{line.speaker}">{gap.join(spans)}</p>'


def dumps(value):
    return json.dumps(value, ensure_ascii=False)


def word_list(words, text="word", lead="", unit=float, speaker="speaker"):
    return [
        {text: lead + w.text, "start": unit(w.start), "end": unit(w.end), speaker: w.speaker} for w in words
    ]


def items(key):
    """Words and, apart from them, their punctuation."""
    for word in WORDS:
        bare = word.text.rstrip(".,?:")
        times = {"start_time": str(word.start), "end_time": str(word.end)}
        yield times | {"alternatives": [{"content": bare}], key: word.speaker}
        if bare != word.text:
            yield {"type": "punctuation", "alternatives": [{"content": word.text[-1]}]}


def cpp(span, text):
    return {"offsets": {"from": ms(span.start), "to": ms(span.end)}, "text": text}


def cpp_segment(line):
    pieces = [cpp(w, piece) for w in line.words for piece in (" " + w.text[:3], w.text[3:]) if piece]
    return cpp(line, " " + line.text) | {"tokens": [cpp(line, "[_BEG_]"), *pieces, cpp(line, "[_TT_9]")]}


def youtube_event(line):
    later = [{"utf8": " " + w.text, "tOffsetMs": ms(w.start - line.start)} for w in line.words[1:]]
    return {"tStartMs": ms(line.start), "dDurationMs": 11000, "segs": [{"utf8": line.words[0].text}, *later]}


def google(words):
    return [
        {"word": w.text, "startTime": f"{w.start}s", "endTime": f"{w.end}s", "speakerTag": w.speaker}
        for w in words
    ]


def tdt_unit(line):
    return (
        f"<DOC>\n<DOCNO> XYZ19990101.2359.0002 </DOCNO>\n<DOCTYPE> NEWS STORY </DOCTYPE>\n"
        f"<DATE_TIME> 01/01/1999 23:59:{line.start:05.2f} </DATE_TIME>\n<BODY>\n<TEXT>\n"
        f"<ANNOTATION> at sea </ANNOTATION>\n{escape(line.text)}\n</TEXT>\n</BODY>\n</DOC>"
    )


def highlighted():
    """Each word's showing of its line, and a showing with no underline in each gap."""
    for line in LINES:
        for word in line.words:
            shown = (f"<u>{other.text}</u>" if other is word else other.text for other in line.words)
            yield " ".join(shown), word.start, word.end
            if word is not line.words[-1]:
                yield line.text, word.end, word.start + 0.4


def vosk_printed(line):
    result = {"result": word_list(line.words, speaker="conf"), "text": line.text}
    return "\n".join(json.dumps(one, indent=2) for one in ({"partial": "the"}, result, {"text": ""}))


def watson(line):
    return {"alternatives": [{"transcript": line.text, "timestamps": [word[:3] for word in line.words]}]}


def teams_entry(line):
    times = {"startOffset": clock(line.start) + "0000", "endOffset": clock(line.end) + "0000"}
    return {"text": line.text, "speakerId": "7f@2c", "speakerDisplayName": line.speaker} | times


# In these, each sentence starts at the time of its first word.
TIMED = {
    "srt_highlighted": srt(highlighted()),
    "srt_colons": each(lambda s: f"1\n{clock(s.start, ':')} --> {clock(s.end, ':')}\n{s.text}\n"),
    "ccextractor": each(lambda s: f"{clock(s.start, ',')}|{clock(s.end, ',')}|RU2|{s.text}"),
    "bare_seconds": each(lambda s: f"{s.start:.2f} --> {s.end:.2f}: {s.text}"),
    "vosk_printed": each(vosk_printed),
    "watson": dumps({"results": list(map(watson, LINES))}),
    "wrapped": dumps(
        {"output": {"body": [{"content": s.text, "from": s.start, "to": s.end} for s in LINES]}}
    ),
    "srt": srt(LINES),
    "srt_styled": srt(("{\\an8}<font color='#ff0'><i>" + s.text + "</i></font>", *s[1:]) for s in LINES),
    "srt_double_spaced": srt(LINES).replace("\n", "\r\r\n"),
    "srt_without_blank_lines": srt(LINES).replace("\n\n", "\n"),
    "srt_without_numbers": vtt(LINES).removeprefix("WEBVTT\n\n"),
    "srt_shuffled": srt(LINES[at] for at in (0, 3, 1, 2, 5, 4)),
    "srt_rolling": srt(youtube_rolling(False)),
    "srt_rolling_stripped": srt(youtube_rolling(False)).replace(" \n", "\n"),
    "srt_roll_up": roll_up(),
    "srt_growing": growing(),
    "vtt_youtube": vtt(youtube_rolling(True)),
    "vtt_joined_segments": vtt(LINES[:3]) + vtt(LINES[2:]),
    "sbv": each(lambda s: f"{clock(s.start)[1:]},{clock(s.end)[1:]}\n{s.text}\n"),
    "scc_roll_up": scc_roll_up(),
    "scc_pop_on": scc_pop_on(),
    "stl": stl_sample(),
    "ttml_ticks": ttml(
        each(lambda s: f'<p begin="{ms(s.start)}0t" dur="{ms(4)}0t">\n  {escape(s.text)}\n</p>'),
        'ttp:tickRate="10000"',
    ),
    "ttml_smpte": ttml(
        each(lambda s: f'<p begin="10:00:{int(s.start):02}:00">{escape(s.text).replace(" ", "<br/>")}</p>'),
        'ttp:timeBase="smpte" ttp:frameRate="25"',
    ),
    "youtube_xml": "<transcript>"
    + each(lambda s: f'<text start="{s.start}" dur="9">{escape(escape(s.text))}</text>')
    + "</transcript>",
    "youtube_srv3": '<timedtext format="3"><body>'
    + each(
        lambda s: (
            f'<p t="{ms(s.start)}" d="9000">'
            + each(lambda w: f'<s t="{ms(w.start - s.start)}"> {escape(w.text)}</s>', s.words, "")
            + "</p>"
        )
    )
    + "</body></timedtext>",
    "sami": "<SAMI><BODY>"
    + each(lambda s: f"<SYNC Start={ms(s.start)}><P Class=EN>{escape(s.text)}")
    + "</BODY>",
    "whisper": dumps(
        {"text": TEXT, "segments": [{"start": s.start, "end": s.end, "text": s.text} for s in LINES]}
    ),
    "whisper_cpp": dumps({"transcription": list(map(cpp_segment, LINES))}),
    "openai_words": dumps(
        {
            "text": TEXT,
            "words": [{"word": w.text.strip(".,?:&<"), "start": w.start, "end": w.end} for w in WORDS],
        }
    ),
    "transformers": dumps({"chunks": [{"text": " " + w.text, "timestamp": [w.start, w.end]} for w in WORDS]}),
    "youtube_json3": dumps({"events": [{"tStartMs": 0, "id": 1}, *map(youtube_event, LINES)]}),
    "youtube_api": dumps([[{"text": s.text, "start": s.start, "duration": 12} for s in LINES]]),
    "fenced_json": "```json\n" + dumps([{"start": s.start, "text": s.text} for s in LINES]) + "\n```\n",
    "json_lines": each(lambda s: dumps({"start": s.start, "end": s.end, "text": s.text})),
    "tsv": "start\tend\ttext\n" + each(lambda s: f"{ms(s.start)}\t{ms(s.end)}\t{s.text}"),
    "tsv_without_header": each(lambda s: f"{s.start:.6f}\t{s.end:.6f}\t{s.text}"),
    "ctm": ";; ferry\n" + each(lambda w: f"news A {w.start:.2f} 0.32 {w.text} 0.9", WORDS),
    "lrc": "[ti:News]\n[offset:+1000]\n" + each(lambda s: f"[00:{s.start + 1:05.2f}]{s.text}"),
    "lrc_words": each(
        lambda s: (
            f"[00:{s.start:05.2f}]" + each(lambda w: f"<00:{w.start:05.2f}> {w.text}", s.words, " ").strip()
        )
    ),
    "whisper_printed": "Detected language: English\n"
    + each(lambda s: f"[{clock(s.start)[3:]} --> {clock(s.end)[3:]}]  {s.text}"),
    "faster_whisper_printed": each(lambda s: f"[{s.start:.2f}s -> {s.end:.2f}s] {s.text}"),
    "panel": each(lambda s: f"{short(s.start)}\n{s.text}"),
    "panel_on_one_line": each(lambda s: f"{short(s.start)} {s.text}"),
    "panel_with_spoken_times": each(lambda s: f"{short(s.start)}\n{int(s.start)} seconds\n{s.text}"),
    "panel_glued": each(lambda s: f"{short(s.start)}{int(s.start)} seconds{s.text}"),
    "stamps_inside_a_line": each(lambda s: f"[{clock(s.start)[:8]}] {s.text}", joint=" "),
    "microdvd": "{1}{1}25.000\n"
    + each(lambda s: f"{{{s.start * 25:.0f}}}{{{s.end * 25:.0f}}}{{y:i}}{s.text.replace(' ', '|', 1)}"),
    "mpl2": each(lambda s: f"[{s.start * 10:.0f}][{s.end * 10:.0f}]/{s.text.replace(' ', '|/', 1)}"),
    "spruce": "//Fonts\n$FontSize = 30\n\n"
    + each(lambda s: f"{frames(s.start, 10)} , {frames(s.end, 10)} , ^I{s.text.replace(' ', ' | ', 1)}^I"),
    "tmplayer": each(lambda s: f"{clock(s.start)[:8]}:{s.text}"),
    "numbered_timecode": each(lambda s: f"7 {frames(s.start, 1)} {frames(s.end, 1)} {s.text}"),
    "srt_from_a_timeline": srt((s.text, 3600 + s.start, 3600 + s.end) for s in LINES),
    "srt_of_tokens": srt(tokens()),
    "vtt_in_seconds": "WEBVTT\n\n" + each(lambda s: f"{s.start:.3f} --> {s.end:.3f}\n{s.text}\n"),
    "substation_with_drawings": "[Script Info]\n[Events]\nFormat: Start, End, Text\n"
    + each(lambda s: f"Dialogue: {clock(s.start)},{clock(s.end)},{{\\p1}}m 0 0 l 9 9{{\\p0}}{s.text}"),
    "csv_without_header": each(lambda s: f'{s.start:.2f},{s.end:.2f},"{s.text}"'),
    "tsv_quoted": "sep=\t\n" + each(lambda s: f'{s.start:.2f}\t{s.end:.2f}\t\t"{s.text}"'),
    "srt_with_a_nul": srt(LINES).replace("08,000", "08,\x00000"),
    "csv_unquoted": each(lambda s: f"{ms(s.start)},{ms(s.end)},{s.text}"),
    "ctm_in_stereo": "".join(
        each(lambda w, side=side: f"news {side} {w.start:.2f} 0.32 {w.text}", WORDS) for side in "AB"
    ),
    "ctm_of_tokens": each(
        lambda t: f"news A {t[1]:.2f} {t[2] - t[1]:.2f} {t[0].replace(' ', '▁')}", tokens()
    ),
    "whisper_cpp_printed": "whisper_init_from_file: loading model\n" * 200
    + each(lambda s: f"[{clock(s.start)} --> {clock(s.end)}]  \x1b[38;5;70m {s.text}\x1b[0m")
    + "output_srt: saving output to 'a.srt'\nwhisper_print_timings: total time = 9 ms\n",
    "colour_on_each_word": each(
        lambda s: f"[{clock(s.start)} --> {clock(s.end)}]  " + s.text.replace(" ", "\x1b[0m\x1b[38;5;70m ")
    ),
    "whisper_cpp_tokens": each(lambda t: f"[{clock(t[1])} --> {clock(t[2])}]  {t[0]}", tokens()),
    "progress_bars": each(lambda s: f" 40%|##   | 4/10 [00:02<00:03]\n[{short(s.start)}] {s.text}"),
    "spoken_times": each(lambda s: f"0 minutes, {s.start:.0f} seconds\n{s.text}"),
    "units": each(lambda s: f"[0m{s.start:02.0f}s] {s.text}"),
    "short_stamps_inside_a_line": each(lambda s: f"({short(s.start)}) {s.text}", joint=" "),
    "tdt_stories": each(tdt_unit, joint="\n<NOTE>\n"),
}

# These name the speakers too.
NAMED = {
    "teams_json": dumps({"type": "Transcript", "entries": list(map(teams_entry, LINES))}),
    "teams_text": each(lambda s: f"{s.speaker}   {short(s.start)}\n{s.text}\n")
    + "\nOdo stopped transcription",
    "name_above_range": each(lambda s: f"{s.speaker}\n{short(s.start)}-{short(s.end)}\n{s.text}\n"),
    "name_above_line": each(lambda s: f"{s.speaker}:\n[{clock(s.start)[:8]}] {s.text}\n"),
    "linked_times": each(lambda s: f"{s.speaker} ([{short(s.start)}](https://example.org/a)):\n{s.text}\n"),
    "at_time": each(lambda s: f"@{short(s.start)} - {s.speaker}\n{s.text}\n"),
    "vtt_voices": vtt((f"<v.loud {s.speaker}>{escape(s.text)}</v>", *s[1:]) for s in LINES),
    "vtt_zoom": vtt((f"{s.speaker}: {s.text}", *s[1:]) for s in LINES),
    "srt_named_on_change": srt(
        (s.text if at in (1, 3) else f"{s.speaker}: {s.text}", *s[1:]) for at, s in enumerate(LINES)
    ),
    "srt_whisperx": srt((f"[{s.speaker}]: {s.text}", *s[1:]) for s in LINES),
    "srt_bracketed_names": srt((f"[{s.speaker}] {s.text}", *s[1:]) for s in LINES),
    "srt_chevrons": srt((f">> {s.speaker}: {s.text}", *s[1:]) for s in LINES),
    "teams_pasted": each(lambda s: f"{clock(s.start)} --> {clock(s.end)}\n{s.speaker}\n{s.text}"),
    "substation": "[Script Info]\n\n[Events]\n"
    + each(lambda s: f"Dialogue: 0,{clock(s.start)},{clock(s.end)},Main,{s.speaker},0,0,0,,{{\\i1}}{s.text}"),
    "ttml_apple": ttml(each(lambda s: ttml_words(s, 0, ' x:unit="word"', ""))),
    "ttml_relative": ttml(each(lambda s: ttml_words(s, s.start, "", " "))),
    "whisperx": dumps({"segments": [{"text": s.text, "words": word_list(s.words, lead=" ")} for s in LINES]}),
    "assemblyai": dumps({"text": TEXT, "words": word_list(WORDS, "text", unit=ms), "utterances": None}),
    "elevenlabs": dumps({"text": TEXT, "words": word_list(WORDS, "text", speaker="speaker_id")}),
    "deepgram": dumps(
        {"results": {"channels": [{"alternatives": [{"transcript": TEXT, "words": word_list(WORDS)}]}]}}
    ),
    "aws": dumps({"results": {"transcripts": [{"transcript": TEXT}], "items": list(items("speaker_label"))}}),
    "speechmatics": dumps({"results": list(items("speaker"))}),
    "google": dumps(
        {"results": [{"alternatives": [{"transcript": TEXT}]}, {"alternatives": [{"words": google(WORDS)}]}]}
    ),
    "azure": dumps(
        {
            "recognizedPhrases": [
                {
                    "speaker": s.speaker,
                    "offset": "PT2S",
                    "offsetInTicks": s.start * 1e7,
                    "durationInTicks": 4e7,
                }
                | {"nBest": [{"lexical": s.text.lower(), "display": s.text}]}
                for s in LINES
            ]
        }
    ),
    "rev": dumps(
        {
            "monologues": [
                {"speaker": s.speaker}
                | {
                    "elements": [
                        e for w in s.words for e in ({"value": w.text, "ts": w.start}, {"value": " "})
                    ]
                }
                for s in LINES
            ]
        }
    ),
    "podcast": dumps(
        {
            "segments": [
                {"speaker": w.speaker, "startTime": w.start, "endTime": w.end, "body": w.text} for w in WORDS
            ]
        }
    ),
    "podcast_html": each(
        lambda s: f"<cite>{s.speaker}:</cite><time>{short(s.start)}</time><p>{escape(s.text)}</p>"
    ),
    "storyseg": dumps({"format_version": 1, "stories": [{"sentences": [s._asdict() for s in LINES]}]}),
    "csv": "Export\nSpeaker;Start Time;Text\n" + each(lambda s: f'{s.speaker};{clock(s.start)};"{s.text}"'),
    "stm": each(
        lambda s: f"news 1 {s.speaker} {s.start:.2f} {s.end:.2f} <o,f0,male> {s.text}",
        sorted(LINES, key=lambda s: s.speaker),
    ),
    "stamp_then_name": each(lambda s: f"[{clock(s.start)[:8]}] {s.speaker}: {s.text}\n"),
    "otter": each(lambda s: f"{s.speaker}  {short(s.start)}\n{s.text}\n"),
    "otter_free": each(lambda s: f"{s.speaker}  {short(s.start)}\n{s.text}\n")
    + "\nTranscribed by https://otter.ai\n",
    "rev_text": each(lambda s: f"{s.speaker} (0{short(s.start)}):\n{s.text}\n"),
    "descript": each(lambda s: f"**{s.speaker}:** [{clock(s.start)[:8]}] {s.text}\n"),
    "name_above_time": each(lambda s: f"{s.speaker}\n{short(s.start)}\n{s.text}\n"),
    "premiere": each(lambda s: f"{clock(s.start)[:8]}:00 - {clock(s.end)[:8]}:10\n{s.speaker}\n{s.text}\n"),
    "drop_frame": each(
        lambda s: f"{frames(s.start, 1, ';')} - {frames(s.end, 1, ';')}\n{s.speaker}\n{s.text}\n"
    ),
    "timeline": each(lambda s: f"[{frames(s.start, 1)} - {frames(s.end, 1)}]\n{s.speaker}\n {s.text}\n"),
    "csv_in_timecode": "Speaker Name,Start Time,Text\n"
    + each(lambda s: f'"{s.speaker}","{frames(s.start, 1)}","{s.text}"\n'),
    "csv_with_decimal_commas": each(lambda s: f"{s.start:.0f},0;{s.end:.0f},5;{s.speaker};{s.text}"),
    "csv_in_french": "Début;Fin;Locuteur;Texte\n" + each(lambda s: f"{s.start};{s.end};{s.speaker};{s.text}"),
    "csv_in_finnish": "Alku,Loppu,Puhuja,Teksti\n"
    + each(lambda s: f'{s.start},{s.end},{s.speaker},"{s.text}"'),
    "csv_unquoted_in_the_middle": "start,text,speaker\n" + each(lambda s: f"{s.start},{s.text},{s.speaker}"),
    "markdown_table": "| Time | Speaker | Text |\n|---|:--|---|\n"
    + each(lambda s: f"| {short(s.start)} | {s.speaker} | {s.text} |"),
    "teams_pane": "AI-generated content may be incorrect\n"
    + each(
        lambda s: (
            f"{s.speaker[0]}\n\n{s.speaker}\n0 minutes {s.start:.0f} seconds{short(s.start)}\n"
            f"{s.speaker} 0 minutes {s.start:.0f} seconds\n{s.text}"
        )
    ),
    "teams_dated": "Transcript\nMarch 4, 2025, 9:15AM\nLength 12:30\n"
    + each(lambda s: f"{s.speaker} {short(s.start)}\n{s.text}\n"),
    "name_time_and_words": each(lambda s: f"{s.speaker} {short(s.start)} {s.text}"),
    "name_under_time": each(lambda s: f"[{clock(s.start)[:8]}]\n\n{s.speaker}:\n\n{s.text}\n"),
    "tdt_tokens": "<DOCSET type=ASRTEXT>\n<X Bsec=0 Dur=2 Conf=NA>\n<NOTE>\n"
    + each(
        lambda w: f"<W recid={ms(w.start)} Bsec={w.start} Dur=0.32 Clust={w.speaker}> {escape(w.text)}", WORDS
    ),
}

SAMPLES = {
    name: sample if isinstance(sample, bytes) else sample.encode() for name, sample in (TIMED | NAMED).items()
}
