import json

import pytest

from storyseg.errors import InputError
from storyseg.readers.documents import MAX_NESTING, parse_json, parse_xml


def test_json_nesting_is_limited_exactly():
    def nested(depth):
        value = ['\\"[[{', "\\"] * MAX_NESTING  # brackets and quotes in strings do not count
        for level in range(depth - 1):
            value = {"[": value} if level % 2 else [value, "]"]
        return value

    assert parse_json(json.dumps(nested(MAX_NESTING)), "a") == nested(MAX_NESTING)
    for text in (json.dumps(nested(MAX_NESTING + 1)), "[" * 1_000_000):
        with pytest.raises(InputError, match="limit of 100 levels"):
            parse_json(text, "a")


def test_xml_nesting_is_limited_exactly():
    assert len(list(parse_xml("<a>" * MAX_NESTING + "</a>" * MAX_NESTING, "a").iter())) == MAX_NESTING
    with pytest.raises(InputError, match="limit of 100 levels"):
        parse_xml("<a>" * (MAX_NESTING + 1), "a")


def test_entities_are_refused(tmp_path):
    (other := tmp_path / "other.txt").write_text('<!ENTITY e "private">')
    for doctype in (
        '[<!ENTITY e "ha">]',
        f'[<!ENTITY e SYSTEM "{other.as_uri()}">]',
        f'SYSTEM "{other.as_uri()}"',
    ):
        with pytest.raises(InputError, match="entity 'e'"):
            parse_xml(f"<!DOCTYPE tt {doctype}><tt>&e;</tt>", "a")


def test_prefixes_are_dropped_and_standard_entities_read():
    root = parse_xml('<t:tt xmlns:t="urn:t" t:rate="25">a &amp; &#233;</t:tt>', "a")
    assert (root.tag, root.attrib, root.text) == ("tt", {"rate": "25"}, "a & é")
