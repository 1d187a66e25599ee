"""F1 of storyseg and its peers on the test splits, with 95% bootstrap intervals.

    python benchmarks/accuracy.py DATA WORK [--systems SYSTEM...] [--rows ROW...] [--split dev]

DATA holds `programmes/` and `articles/`. The peers' stories are kept in WORK, and not made again.
"""

import argparse
import subprocess
from pathlib import Path

import numpy as np
from environment import NAMES, peer_command
from peer import sentences_of

import storyseg
from storyseg.corpus.reference import heading, make_reference
from storyseg.evaluation.evaluate import Score, WordPositions, score_model, score_stories
from storyseg.evaluation.forms import as_file, sentences_in_form
from storyseg.evaluation.metrics import estimate
from storyseg.vocabulary import count_words

NEWS = ["cnn", "voa_newscasts", "npr_news", "changelog_news"]  # all that the two slowest peers are run on
SPOKEN = ["shows", "meetings", "optech", "syntax", "axrp", "talks", "ami timed", "icsi timed"]
OTHER_LANGUAGES = ["zh_news", "zh_shows", "de_kiosk", "fi_news"]
ROWS = [*NEWS, "cnn bare", *SPOKEN, "choi lines", *OTHER_LANGUAGES]
KIND_ROWS = ["cnn", "voa_newscasts", "npr_news", "adverts", "shows", "meetings"]
PENALTIES = ["0.7", "0.85", "1", "1.15", "1.3", "1.5", "1.75", "2", "2.5", "3", "4", "5"]
TUNING_WORDS = 100_000  # but all of `shows`, whose first 100,000 are one show
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def load(row: str, split: str) -> tuple[list[storyseg.Result], str]:
    name, _, form = row.partition(" ")
    return storyseg.load_corpus(options.data / "programmes" / name / f"{split}.jsonl.gz"), form or "flat"


def peer_scores(peer: str, row: str, split: str, most_words: float = np.inf) -> dict[str, list[Score]]:
    """Return the scores of each of the peer's settings. A peer gets no times or speakers: it takes none."""
    programmes, form = load(row, split)
    texts = [as_file(programme, form.replace("timed", "flat"))[0] for programme in programmes]
    texts = texts[: int(np.searchsorted(np.cumsum(list(map(count_words, texts))), most_words)) + 1]
    folder = options.work / row.replace(" ", "-") / split
    files = [folder / f"{number}.txt" for number in range(len(texts))]
    settings = PENALTIES if peer == "ruptures" else [""]
    if not all((folder / peer / settings[-1] / f"{file.stem}.json").exists() for file in files):
        folder.mkdir(parents=True, exist_ok=True)
        for file, text in zip(files, texts, strict=True):
            file.write_text("\n".join(sentences_of(text)) if peer == "wordllama" else text, encoding="utf-8")
        extra = ["--dtype", "bfloat16", "--penalties", *PENALTIES]
        extra += ["--encoder", MULTILINGUAL] * (row in OTHER_LANGUAGES)
        subprocess.run([*peer_command(peer, folder / peer, files), *extra], check=True)
    return {
        setting: [
            score_stories(
                programme, storyseg.read_stories(folder / peer / setting / f"{file.stem}.json").stories
            )
            for programme, file in zip(programmes, files, strict=False)
        ]
        for setting in settings
    }


def scores_of(system: str, row: str) -> list[Score]:
    if system not in NAMES:
        return score_model(storyseg.load_model(system), *load(row, options.split))
    if system == "ruptures":
        tuning = peer_scores(system, row, "dev", np.inf if row == "shows" else TUNING_WORDS)
        best = max(tuning, key=lambda penalty: sum(tuning[penalty], Score()).within_50.f1)
        return peer_scores(system, row, options.split)[best]
    run = row in NEWS or (system.startswith("wordllama") and row not in OTHER_LANGUAGES)
    return peer_scores(system, row, options.split)[""] if run else []


def cell(scores: list[Score], measure: str) -> str:
    if not scores:
        return "-"
    if measure == "calibration":
        return "-" if (error := sum(scores, Score()).calibration.error) is None else f"{error:.3f}"
    if measure == "count":  # of the stories found, as a ratio to the true: the 10th and 90th percentiles
        ratios = [(score.matches.found + 1) / (score.matches.reference + 1) for score in scores]
        return "{:.2f} to {:.2f}".format(*np.percentile(ratios, [10, 90]))
    value = estimate([score.ratios[measure] for score in scores])
    return f"{value.value:.3f} ({value.low:.2f}-{value.high:.2f})".replace("0.", ".")


def kinds(name: str, row: str) -> str:
    """By words: true stories that are called `story`, and the F1 of adverts. Scraps have under 10 words."""
    segmenter, true, found, scraps = storyseg.Segmenter(name, titles="none"), [], [], []
    for reference in load(row, options.split)[0]:
        result = segmenter.divide(sentences_in_form(reference, "flat"))
        positions = WordPositions(reference)
        sizes = np.diff([0, *positions.of_texts([story.text for story in result])[1:], positions.length])
        found += np.repeat([story.kind for story in result], sizes).tolist()
        labels = ["teaser" if "top stories" in story.title.lower() else story.kind for story in reference]
        true += np.repeat(labels, np.diff([*positions.story_starts, positions.length])).tolist()
        scraps += (sizes[1:-1] < 10).tolist()
    wanted, given = np.array(true), np.array(found)
    stories = np.mean(given[wanted == "story"] == "story")
    marked, called = wanted == "commercial", given == "commercial"
    adverts = f"{2 * np.sum(marked & called) / (marked.sum() + called.sum()):.3f}" if marked.any() else "-"
    return f"| {row} | {stories:.1%} | {adverts} | {np.mean(scraps):.1%} |"


def articles(name: str) -> None:
    """NTREX: each article alone, and programmes of six of them, by language."""
    model, corpus = storyseg.load_model(name), storyseg.load_corpus(options.data / "articles/ntrex.jsonl.gz")
    for language in sorted({article.language for article in corpus}):
        chosen = [article for article in corpus if article.language == language]
        texts = [article.document.transcript for article in chosen]
        whole = np.mean([len(storyseg.segment(text, model=model, titles="none")) == 1 for text in texts])
        stories = [
            (texts[at].cues[:12], heading()) for at in np.random.default_rng(0).permutation(len(texts))
        ]
        joined = [make_reference(stories[at : at + 6]) for at in range(0, len(stories), 6)]
        scores = score_model(model, joined, "flat")
        print(
            f"| {language} | {whole:.0%} | {cell(scores, 'f1_within_50')} | {cell(scores, 'f1_within_10')} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--systems", nargs="+", default=["base", "large", *NAMES])
    parser.add_argument("--rows", nargs="+", default=ROWS)
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    table = {row: [scores_of(system, row) for system in options.systems] for row in options.rows}
    for measure in ("f1_within_50", "f1_within_10", "calibration", "count"):
        print(f"\n| {measure} |", " | ".join(NAMES.get(system, system) for system in options.systems), "|")
        print("| --- " * (len(options.systems) + 1) + "|")
        for row, columns in table.items():
            print(f"| {row} |", " | ".join(cell(scores, measure) for scores in columns), "|")
    for system in (system for system in options.systems if system not in NAMES):
        print(f"\n| {system} | stories called so | adverts' F1 | scraps |\n{'| --- ' * 4}|")
        for row in KIND_ROWS:
            print(kinds(system, row))
        print("\n| NTREX | one story | F1 within 50 | F1 within 10 |")
        print("| --- " * 4 + "|")
        articles(system)
