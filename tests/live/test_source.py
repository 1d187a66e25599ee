import json
import signal
import subprocess
import sys
from itertools import chain

import pytest
from archive_samples import invent, prose, srt

from storyseg.cli.main import run
from storyseg.live import source
from storyseg.live.source import Source, decode_chunks, split_lines

LINES = ["Plain first.", "Le café de Renée est fermé à cause des dégâts.", "", "Voilà, déjà la fenêtre."]


@pytest.mark.parametrize(
    ("encoding", "size"), [("utf-8", 1), ("utf-8-sig", 5), ("utf-16", 3), ("cp1252", 999)]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_do_not_depend_on_how_bytes_arrive(encoding, size, end):
    data = (end.join(LINES) + end).encode(encoding)
    chunks = [data[at : at + size] for at in range(0, len(data), size)]
    assert list(split_lines(decode_chunks(chunks, "x"))) == LINES


def test_a_line_that_never_ends_is_cut_between_words():
    lines = list(split_lines(["some words "] * 2000))
    assert max(map(len, lines)) < 2 * source.LONGEST_LINE
    assert " ".join(lines).split() == ["some", "words"] * 2000


def test_a_file_is_followed_as_it_grows_and_is_rotated(tmp_path, monkeypatch):
    path = tmp_path / "captions.txt"
    path.write_text("one\ntw")

    def append():
        with path.open("a") as file:
            file.write("o\n")

    def rotate():
        path.rename(tmp_path / "old.txt")
        path.write_text("three and more\n")

    events = iter([lambda: None, append, rotate, lambda: path.write_text("four\n")])
    stop = lambda: signal.raise_signal(signal.SIGTERM)  # noqa: E731
    monkeypatch.setattr(source.time, "sleep", lambda _: next(events, stop)())
    assert list(Source(path, follow=True)) == ["one", "two", "three and more", "four"]


def test_a_rotated_file_is_read_until_its_writer_moves_on(tmp_path, monkeypatch):
    path, old = tmp_path / "captions.txt", tmp_path / "old.txt"
    path.write_text("one\n")
    events = [lambda: path.rename(old), path.touch, lambda: old.write_text("one\ntwo\n")]
    events = iter([*events, lambda: path.write_text("three\n")])
    stop = lambda: signal.raise_signal(signal.SIGTERM)  # noqa: E731
    monkeypatch.setattr(source.time, "sleep", lambda _: next(events, stop)())
    assert list(Source(path, follow=True)) == ["one", "two", "three"]


def test_a_colour_on_each_word_is_not_binary():
    data = "\x1b[32mLe\x1b[0m \x1b[31mcafé\x1b[0m est fermé.\n".encode()
    assert list(decode_chunks([data], "x")) == ["Le café est fermé.\n"]


def test_stories_come_while_the_pipe_is_open_and_ctrl_c_loses_nothing():
    command = [sys.executable, "-m", "storyseg", "live", "--model", "texttiling", "--lookahead", "100w"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as live:
        live.stdin.write(srt(chain(*invent(0, 3))).encode())
        live.stdin.flush()
        first = live.stdout.readline()
        live.send_signal(signal.SIGINT)
        lines, errors = [first, *live.stdout], live.stderr.read()
    assert (live.returncode, errors) == (130, b"")
    assert " ".join(s["text"] for line in lines for s in json.loads(line)["sentences"]) == prose(0, 3)


@pytest.mark.parametrize(
    ("data", "cause"), [(None, "No such file"), (b"", "no words"), (bytes(range(256)), "binary")]
)
def test_bad_input_is_one_line(tmp_path, capsys, data, cause):
    if data is not None:
        (tmp_path / "in.srt").write_bytes(data)
    assert run(["live", str(tmp_path / "in.srt"), "--model", "texttiling"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "in.srt" in line
    assert cause in line


OLD, NEW = ("".join(f"{word} line {at}\n" for at in range(size)) for word, size in (("old", 40), ("new", 60)))


@pytest.mark.parametrize("replace", [False, True], ids=["in place", "by a rename"])
@pytest.mark.parametrize(
    ("contents", "wanted"),
    [
        ([NEW], OLD + NEW),
        ([OLD + NEW], OLD + NEW),
        (["", OLD[:100], OLD + NEW], OLD + NEW),
        (["", OLD[:11], OLD[:11] + NEW], OLD + OLD[:11] + NEW),
        ([OLD.replace("line 1\n", "line one\n") + NEW], OLD + NEW),
        ([OLD[33:] + NEW], OLD + NEW),
        ([OLD[-36:] + NEW], OLD + NEW),
        ([OLD.replace("line 39", "39") + NEW], OLD + "old 39\n" + NEW),
        (["\0" * len(OLD) + NEW], OLD + NEW),
    ],
    ids=[
        "refilled",
        "longer copy",
        "slow copy",
        "same opening",
        "corrected",
        "trimmed",
        "nearly all trimmed",
        "last line corrected",
        "sparse",
    ],
)
def test_a_file_that_is_written_again_loses_and_repeats_nothing(
    tmp_path, monkeypatch, contents, wanted, replace
):
    path, scratch, contents = tmp_path / "captions.txt", tmp_path / "scratch", iter(contents)
    path.write_text(OLD)

    def write_the_next(_):
        if (content := next(contents, None)) is None:
            signal.raise_signal(signal.SIGTERM)
        (scratch if replace else path).write_text(content)
        if replace:
            scratch.replace(path)

    monkeypatch.setattr(source.time, "sleep", write_the_next)
    assert list(Source(path, follow=True)) == wanted.splitlines()


@pytest.mark.parametrize("at", range(12))
def test_a_nul_is_padding_wherever_it_comes(at):
    data = b"Hi.\nIt sank.\n"
    chunks = [data[:at], b"\0", *data[at:].splitlines(keepends=True)]
    assert list(split_lines(decode_chunks(chunks, "x"))) == ["Hi.", "It sank."]


def test_the_format_and_the_encoding_can_be_given(tmp_path, capsys):
    (tmp_path / "in").write_bytes("0:02 Øst\n0:04 vest\n".encode("cp865"))
    options = ["--model", "texttiling", "--titles", "none", "--input-format", "text", "--encoding", "cp865"]
    assert run(["live", str(tmp_path / "in"), *options]) == 0
    story = json.loads(capsys.readouterr().out)
    assert " ".join(sentence["text"] for sentence in story["sentences"]) == "0:02 Øst 0:04 vest"
