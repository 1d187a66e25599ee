"""Counting what the title model knows about words. Parts of speech come from a word's neighbours."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from storyseg.titles.lexicon import COLUMNS, Lexicon
from storyseg.titles.roles import Role, Roles
from storyseg.titles.spelling import CAPITAL, MIXED, OWNS, UPPER, bare, hash_of, key_of
from storyseg.titles.tokens import Tokens, after, before
from storyseg.transcript import Sentence

_TAGGED = ("english", "german")  # languages whose articles and pronouns show a word's part of speech
_DETERMINER = Roles("ARTICLE POSSESSIVE")
_SUBJECT = Roles("PRONOUN PERSON MODAL")
_PREPOSITION = Roles("PREPOSITION OF")
_OBJECT = Roles("ARTICLE POSSESSIVE PRONOUN")
_AFTER_NOUN = Roles("STOP PREPOSITION OF TO AUXILIARY MODAL SAY")


@dataclass(frozen=True)
class Batch:
    """Stories in one language, with their publisher's titles: empty where there is none to learn from."""

    language: str
    stories: Sequence[Sequence[Sentence]]
    titles: Sequence[str]
    corpus: int

    def read_titles(self) -> Tokens:
        return Tokens([[Sentence(title)] for title in self.titles], self.language, {})


def stem_keys(tokens: Tokens) -> np.ndarray:
    return tokens.story << 32 | tokens.spelt("stem")


def in_title(tokens: Tokens, titles: Tokens) -> np.ndarray:
    """Return whether each word's stem is in its story's title."""
    return np.isin(stem_keys(tokens), stem_keys(titles)[titles.spelt("size") > 0])


def _evidence(batch: Batch, mixed: Counter[str]) -> dict[str, np.ndarray]:
    """Return counts for each distinct spelling of the batch."""
    tokens = Tokens(batch.stories, batch.language, {})
    roles, upper = tokens.spelt("role"), tokens.has(UPPER)
    left, right = before(roles) * tokens.linked, after(roles * tokens.linked)
    once = np.zeros(len(roles), bool)
    once[np.unique(tokens.story << 32 | tokens.spelt("key"), return_index=True)[1]] = True
    titled = np.array([bool(title) for title in batch.titles])[tokens.story]
    hit = in_title(tokens, batch.read_titles()) & (roles >= Role.NUMBER)
    cased = tokens.linked & tokens.cased
    determined = _DETERMINER(left)
    marks = {
        "uses": np.ones(len(roles)),
        "stories": once,
        "seen": once & titled,
        "titled": once & hit,
        "in_titled": titled,
        "cue": after(hit | after(hit)),
        "cased": cased,
        "capital": cased & tokens.has(CAPITAL | UPPER | MIXED),
        "upper": cased & upper,
        "noun": (determined | (_PREPOSITION(left) & (roles != Role.GERUND))) & ~_OBJECT(right),
        "verb": ~determined
        & (_SUBJECT(left) | _OBJECT(right) | ((left == Role.AUXILIARY) & (roles == Role.GERUND))),
        "determined": determined,
        "determined_head": determined & _AFTER_NOUN(right),
        "head": _AFTER_NOUN(right),
    }
    mixed.update(
        bare(tokens.words[at]) for at in np.flatnonzero(tokens.has(MIXED) & ~tokens.has(OWNS)).tolist()
    )
    counts = {name: np.bincount(tokens.ids, flags).astype(np.float32) for name, flags in marks.items()}
    return counts | {"key": tokens.spellings["key"], "role": tokens.spellings["role"]}


def count_lexicon(batches: Sequence[Batch], size: int) -> tuple[Lexicon, list[str]]:
    """Return the lexicon of one language's commonest words, and those that are mostly in mixed case."""
    parts, mixed = defaultdict(list), Counter[str]()
    language, stories = batches[0].language, sum(len(batch.stories) for batch in batches)
    for batch in batches:
        for name, values in _evidence(batch, mixed).items():
            parts[name].append(values)
    hashes, word = np.unique(np.concatenate(parts.pop("key")), return_inverse=True)
    spelt = np.zeros(len(hashes), np.uint8)
    np.maximum.at(spelt, word, np.concatenate(parts.pop("role")))
    total = {name: np.bincount(word, np.concatenate(values)) for name, values in parts.items()}
    columns = {
        "rarity": np.log(stories / total["stories"]),
        "seen": np.minimum(total["seen"], 60000),
        "titled": total["titled"],
        "capital": (total["capital"] + 0.3) / (total["cased"] + 0.5),
        "upper": total["upper"] / (total["cased"] + 0.5),
        "verb": (total["verb"] + 0.2) / (total["verb"] + total["noun"] + 1),
        "head": (total["head"] + 1) / (total["uses"] + 2),
        "cue": (total["cue"] + 2.5) / (total["in_titled"] + 50),
    }
    columns["role"] = _roles(spelt, total, columns) if language in _TAGGED else spelt
    if language == "german":  # whose nouns all have capitals
        small = (columns["capital"] < 0.4) & (spelt > Role.NUMBER)
        columns["role"][small] = np.where(
            (columns["head"] > 0.45) | (columns["verb"] > 0.6), Role.VERB, Role.ADJECTIVE
        )[small]
    kept = np.sort(np.argsort(-total["stories"], kind="stable")[:size])
    kept = kept[total["stories"][kept] > 2]
    lexicon = Lexicon(hashes[kept], np.stack([columns[name][kept] for name in COLUMNS], 1).astype(np.float16))
    uses = dict(zip(hashes[kept].tolist(), total["uses"][kept].tolist(), strict=True))
    usual = [text for text, count in mixed.items() if count > 0.4 * uses.get(hash_of(key_of(text)), np.inf)]
    return lexicon, usual


def _roles(spelt: np.ndarray, total: dict[str, np.ndarray], columns: dict[str, np.ndarray]) -> np.ndarray:
    """Return each word's usual role, given the one that a list or its ending suggests."""
    verb = columns["verb"]
    nominal = (total["noun"] + 0.3) / (total["uses"] + 1)
    heads = (total["determined_head"] + 1) / (total["determined"] + 3)
    listed = (spelt <= Role.NUMBER) & ~((spelt == Role.ADVERB) & (nominal > 0.2) & (heads > 0.25))
    modifier = (heads < 0.12) & (columns["head"] < 0.4) & (total["determined"] > 0.05 * total["uses"])
    rules: list[tuple[np.ndarray, np.ndarray | Role]] = [
        (listed, spelt),
        ((columns["capital"] > 0.6) & ~modifier, Role.NOUN),
        ((spelt == Role.PARTICIPLE) & ((heads < 0.5) | (nominal < 0.25)), Role.PARTICIPLE),
        ((spelt == Role.GERUND) & (verb > 0.3), Role.GERUND),
        (verb > 0.85, Role.VERB),
        (modifier & (verb < 0.5), Role.ADJECTIVE),
        ((nominal < 0.03) & (verb > 0.3), Role.VERB),
        (nominal < 0.03, Role.ADJECTIVE),
        (verb > 0.22, Role.EITHER),
    ]
    return np.select([holds for holds, _ in rules], [role for _, role in rules], Role.NOUN)
