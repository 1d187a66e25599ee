"""Train `base`'s recipe, briefly and with no teacher, without some shows, and score it on them.

    python benchmarks/unseen_shows.py DATA

The word table is the bundled one, which has read those shows' words but none of their boundaries.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import storyseg
from storyseg.training.boundary.recipe import corpus_name
from storyseg.training.run import read_config

LEFT_OUT = ("syntax", "datatalks", "devtools_fm")

data, config = Path(sys.argv[1]), read_config(Path(__file__).parent.parent / "configs" / "base.toml")
corpora = [data / Path(path).relative_to("data") for path in config.corpora]
mix = [
    each | {"corpora": [n for n in each["corpora"] if n not in LEFT_OUT]} for each in config.settings["mix"]
]
settings = config.settings | {"vectors": "bundled", "teachers": [], "steps": 1000, "mix": mix}
with TemporaryDirectory() as scratch:
    kept = [path for path in corpora if corpus_name(path) not in LEFT_OUT]
    model = storyseg.train(kept, output=Path(scratch, "model"), settings=settings)
    tests = [data / "programmes" / name / "test.jsonl.gz" for name in LEFT_OUT]
    rows = storyseg.evaluate(tests, ["base", model])["results"]
print(
    "| show | F1, seen (`base`) | F1, left out | boundaries found, left out | true |\n" + "| --- " * 5 + "|"
)
for name, seen, unseen in zip(LEFT_OUT, rows[::2], rows[1::2], strict=True):
    print(
        f"| `{name}` | {seen['f1']:.3f} | {unseen['f1']:.3f} | {unseen['found']} | {unseen['boundaries']} |"
    )
