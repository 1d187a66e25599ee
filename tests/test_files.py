import io
from pathlib import Path

import pytest

from storyseg.errors import InputError
from storyseg.files import decode, read_bytes, read_stdin

TEXT = "The café’s owner said “no” to the £5 levy.\nIt closes today.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding), "x") == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_late_in_a_long_file_is_read(encoding):
    text = "Nothing but plain words here.\n" * 10_000 + TEXT
    assert decode(text.encode(encoding), "x") == text


def test_a_file_past_the_limit_is_refused(tmp_path):
    path = tmp_path / "big.txt"
    path.write_bytes(b"a" * 11)
    assert read_bytes(path, limit=11) == b"a" * 11
    with pytest.raises(InputError, match="larger than the limit"):
        read_bytes(path, limit=10)


def test_a_given_encoding_spoils_only_a_stray_byte():
    assert decode(TEXT.encode().replace(b" owner", b"\x92 owner"), "x", "utf-8") == TEXT.replace(
        " owner", "\ufffd owner"
    )


@pytest.mark.parametrize("name", ["a" * 5000, "two\nlines", "a\0b"])
def test_any_path_that_cannot_be_opened_is_one_short_line(name):
    with pytest.raises(InputError, match=r"^[^\n\0]{1,100}: cannot be read: [^\n]+$"):
        read_bytes(Path(name))


def test_standard_input_has_the_same_limit(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a" * 11)))
    assert read_stdin(limit=11) == b"a" * 11
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a" * 11)))
    with pytest.raises(InputError, match="larger than the limit"):
        read_stdin(limit=10)
