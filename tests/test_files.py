import pytest

from storyseg.errors import InputError, OutputError
from storyseg.files import atomic_path, decode, read_bytes, refuse_overwrite, write_atomic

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


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.json"
    path.write_text("old")
    with pytest.raises(OutputError, match="No space"), atomic_path(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.json", "old")]


def test_a_write_keeps_a_link_and_the_permissions(tmp_path):
    target, link = tmp_path / "private.txt", tmp_path / "link.txt"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    write_atomic(link, "new")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_an_input_is_known_under_another_name(tmp_path):
    source, link = tmp_path / "news.vtt", tmp_path / "other.vtt"
    source.write_text("x")
    link.hardlink_to(source)
    with pytest.raises(OutputError, match="is an input"):
        refuse_overwrite(link, [source])
