"""The stories of some invented programmes, as recorded. A change that moves them must mean to.

`python tests/test_golden.py` records them afresh.
"""

import json
import re
from pathlib import Path

import pytest

import storyseg

GOLDEN = Path(__file__).parent / "fixtures" / "golden.json"
CAPTIONS = (Path(__file__).parent.parent / "examples" / "bulletin.vtt").read_text("utf-8")
PROSE = " ".join(line for line in CAPTIONS.splitlines()[1:] if re.search("[a-z]", line))
MEETING = """Chair: Good evening. The first item is the harbour bridge.
Engineer: The flood has damaged two piers of the bridge. Repairs will take until March.
Chair: What will the repairs cost?
Engineer: About two million, if the river drops soon. The ferry can carry cars until then.
Chair: Thank you. Let's move on to the second item, the library's opening hours.
Librarian: Readers have asked for the library to open on Sundays. We would need two more staff.
Chair: Can volunteers lend the books?
Librarian: They can, once they are trained. I suggest a trial in the summer.
Chair: Agreed. That closes the meeting."""
GERMAN = """Nach tagelangem Regen ist der Fluss über die Ufer getreten. Das Hochwasser hat viele Keller
überflutet. Die Feuerwehr pumpt das Wasser aus den Häusern. Die Deiche halten dem Hochwasser bisher stand.
Im Fußball hat der Tabellenführer sein Heimspiel verloren. Die Gäste schossen zwei Tore in der ersten
Halbzeit. Der Trainer kritisierte nach dem Spiel seine Abwehr. Das nächste Spiel findet am Samstag statt."""
CHINESE = """连日暴雨导致港口大桥关闭。洪水淹没了沿河的街道。工程师正在检查桥墩。
市足球队昨晚赢得杯赛半决赛。前锋在下半场打进两球。决赛将在周六举行。"""
CASES = {
    "captions": (CAPTIONS, {}),
    "bare": (re.sub("[.,]", "", PROSE.lower()), {}),
    "limits": (PROSE, {"min_length": "150w"}),
    "dp": (PROSE, {"model": "dp"}),
    "meeting": (MEETING, {"stories": 2}),
    "german": (GERMAN, {"stories": 2}),
    "chinese": (CHINESE, {"stories": 2}),
}


def observe(name):
    text, options = CASES[name]
    result = storyseg.segment(text=text, **options)
    return {
        "sizes": [len(story.sentences) for story in result],
        "kinds": [story.kind for story in result],
        "titles": [story.title for story in result],
        "probabilities": [sentence.probability for story in result for sentence in story.sentences],
    }


@pytest.mark.parametrize("name", CASES)
def test_the_stories_are_as_recorded(name):
    found, recorded = observe(name), json.loads(GOLDEN.read_text("utf-8"))[name]
    # An 8-bit network rounds a little differently on each kind of processor.
    assert found.pop("probabilities") == pytest.approx(recorded.pop("probabilities"), abs=0.03)
    assert found == recorded


if __name__ == "__main__":
    lines = (f" {json.dumps(name)}: {json.dumps(observe(name), ensure_ascii=False)}" for name in CASES)
    GOLDEN.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
