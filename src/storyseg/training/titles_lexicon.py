"""Counting what the title model knows about words. Parts of speech come from a word's neighbours."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from storyseg.document import Document
from storyseg.story import slices
from storyseg.titles.candidates import DETERMINERS
from storyseg.titles.lexicon import COUNTED, Lexicon, VerbForm, bare, hashes_of, key_of
from storyseg.titles.tagger import Tagger, Tokens, after, before
from storyseg.titles.tags import Tag, TagSet

NO_LEXICONS = Tagger()
_BEFORE_ADJECTIVE = "is are was were be been not very so too pretty quite totally completely"
_IRREGULAR_PASTS = frozenset(
    """arose ate awoke beat became began bent bet bid bit bled blew bore bought bound bred broke brought
    built burnt burst came cast caught chose clung cost crept cut dealt drank drew drove dug fed fell
    felt fled flew flung forbade forgave forgot fought found froze gave got grew ground held hid hit
    hung hurt kept knew laid lay led left lent let lit lost made meant met misled overran overthrew
    overtook paid put quit ran rang read rode rose sang sank sat saw sent set shed shook shone shot
    shrank shut slept slew slid slit sold sought spat sped spent split spoke sprang spread spun stole
    stood struck stuck stung swam swept swore swung taught thought threw thrust told took tore undid
    upheld upset went wept withdrew withheld woke won wore wound wrote""".split()  # noqa: SIM905
)
_TAGGED = ("en", "de")  # languages whose articles and pronouns show a word's part of speech
_SUBJECT = TagSet("PRONOUN PERSON MODAL")
_PREPOSITION = TagSet("PREPOSITION OF")
_OBJECT = TagSet("ARTICLE DETERMINER PRONOUN")
_AFTER_NOUN = TagSet("STOP PREPOSITION OF TO AUXILIARY MODAL SAY")


@dataclass(frozen=True)
class Batch:
    """Stories in one language, with their publisher's titles: empty where there is none to learn from."""

    language: str
    stories: Sequence[Document]
    titles: Sequence[str]
    corpus: int

    def tag_titles(self) -> Tokens:
        """Return the titles' tokens, with a story per title."""
        text = Document.of_texts(self.titles)
        return NO_LEXICONS.tag(slices(text, range(len(text))), self.language)


def story_stems(tokens: Tokens) -> np.ndarray:
    """Return a number that the tokens of one stem in one story share."""
    return tokens.words["stem"].astype(np.int64) * len(tokens.firsts) + tokens.story


def in_title(tokens: Tokens, titles: Tokens) -> np.ndarray:
    """Return whether each token's stem is in its story's title."""
    return np.isin(story_stems(tokens), story_stems(titles)[titles.words["letters"] > 0])


def _evidence(batch: Batch, mixed: Counter[str], spellings: set[str]) -> dict[str, np.ndarray]:
    """Return counts for each distinct spelling of the batch."""
    tokens = NO_LEXICONS.tag(batch.stories, batch.language)
    words, tags = tokens.words, tokens.words["tag"]
    left, right = tokens.neighbours(tags)
    once = np.zeros(len(tokens), bool)
    once[
        np.unique(words["key"].astype(np.int64) * len(tokens.firsts) + tokens.story, return_index=True)[1]
    ] = True
    titled = np.array([bool(title) for title in batch.titles])[tokens.story]
    hit = in_title(tokens, batch.tag_titles()) & (tags >= Tag.NUMBER)
    cased = tokens.linked & tokens.cased
    determined = DETERMINERS(left)
    marks = {
        "uses": np.ones(len(tokens)),
        "stories": once,
        "seen": once & titled,
        "titled": once & hit,
        "in_titled": titled,
        "cue": after(hit | after(hit)),
        "cased": cased,
        "capital": cased & words["has_capital"],
        "upper": cased & words["upper"],
        "noun": (determined | (_PREPOSITION(left) & (tags != Tag.GERUND))) & ~_OBJECT(right),
        "verb": ~determined
        & (_SUBJECT(left) | _OBJECT(right) | ((left == Tag.AUXILIARY) & (tags == Tag.GERUND))),
        "determined": determined,
        "determined_head": determined & _AFTER_NOUN(right),
        "head": _AFTER_NOUN(right),
        "predicative": before(tokens.is_any(_BEFORE_ADJECTIVE)) & tokens.linked & _AFTER_NOUN(right),
    }
    in_mixed_case = words["has_capital"] & ~words["capitalised"] & ~words["upper"]
    mixed.update(bare(tokens.spellings[row]) for row in tokens.ids[in_mixed_case & ~words["possessive"]])
    _, first, spelling = np.unique(tokens.ids, return_index=True, return_inverse=True)
    spellings.update(tokens.spellings[row] for row in tokens.ids[first].tolist())
    counts = {name: np.bincount(spelling, flags).astype(np.float32) for name, flags in marks.items()}
    return counts | {"key": words["key"][first], "tag": tags[first]}


def count_lexicon(batches: Sequence[Batch], size: int) -> tuple[Lexicon, list[str]]:
    """Return the lexicon of one language's commonest words, and those that are mostly in mixed case."""
    parts, mixed, spellings = defaultdict(list), Counter[str](), set[str]()
    language, stories = batches[0].language, sum(len(batch.stories) for batch in batches)
    for batch in batches:
        for name, values in _evidence(batch, mixed, spellings).items():
            parts[name].append(values)
    hashes, word = np.unique(np.concatenate(parts.pop("key")), return_inverse=True)
    spelt = np.zeros(len(hashes), np.uint8)
    np.maximum.at(spelt, word, np.concatenate(parts.pop("tag")))
    total = {name: np.bincount(word, np.concatenate(values)) for name, values in parts.items()}
    columns = {
        "rarity": np.log(stories / total["stories"]),
        "seen": np.minimum(total["seen"], 60000),
        "titled": total["titled"],
        "capital": (total["capital"] + 0.3) / (total["cased"] + 0.5),
        "all capitals": total["upper"] / (total["cased"] + 0.5),
        "verb": (total["verb"] + 0.2) / (total["verb"] + total["noun"] + 1),
        "head": (total["head"] + 1) / (total["uses"] + 2),
        "cue": (total["cue"] + 2.5) / (total["in_titled"] + 50),
    }
    columns["verb form"] = np.full(len(hashes), VerbForm.BASE)
    if language == "en":
        keys = {key_of(bare(spelling)).removesuffix("'s") for spelling in spellings}
        forms = dict(
            zip(hashes_of(list(keys)).tolist(), (_verb_form(key, keys) for key in keys), strict=True)
        )
        columns["verb form"] = np.array([forms.get(key, VerbForm.NONE) for key in hashes.tolist()])
    columns["usual tag"] = _usual_tags(spelt, total, columns) if language in _TAGGED else spelt
    if language == "de":  # whose nouns all have capitals
        small = (columns["capital"] < 0.4) & (spelt > Tag.NUMBER)
        columns["usual tag"][small] = np.where(
            (columns["head"] > 0.45) | (columns["verb"] > 0.6), Tag.VERB, Tag.ADJECTIVE
        )[small]
    kept = np.sort(np.argsort(-total["stories"], kind="stable")[:size])
    kept = kept[total["stories"][kept] > 2]
    lexicon = Lexicon(
        language, hashes[kept], np.stack([columns[name][kept] for name in COUNTED], 1).astype(np.float16)
    )
    uses = dict(zip(hashes[kept].tolist(), total["uses"][kept].tolist(), strict=True))
    usual = [
        text for text, count in mixed.items() if count > 0.4 * uses.get(hashes_of([key_of(text)])[0], np.inf)
    ]
    return lexicon, usual


def _verb_form(word: str, words: Container[str]) -> int:
    """A word may be a verb if the text has it with -ing or -ed: "linking" shows that "links" may be one."""

    def inflects(base: str) -> bool:
        roots = (base, base.removesuffix("e"), base + base[-1:], base.removesuffix("y") + "i")
        return any(root + ending in words for root in roots for ending in ("ing", "ed"))

    bases = [word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y"] if word.endswith("s") else []
    if (
        word in _IRREGULAR_PASTS
        or word.endswith("ed")
        or any(inflects(base) for base in bases if base != word)
    ):
        return VerbForm.FINITE
    return VerbForm.BASE if inflects(word) else VerbForm.NONE


def _usual_tags(
    spelt: np.ndarray, total: dict[str, np.ndarray], columns: dict[str, np.ndarray]
) -> np.ndarray:
    """Return each word's usual tag, given the one that a list or its ending suggests."""
    verb = columns["verb"]
    nominal = (total["noun"] + 0.3) / (total["uses"] + 1)
    heads = (total["determined_head"] + 1) / (total["determined"] + 3)
    listed = (spelt <= Tag.NUMBER) & ~((spelt == Tag.ADVERB) & (nominal > 0.2) & (heads > 0.25))
    modifier = (heads < 0.12) & (columns["head"] < 0.4) & (total["determined"] > 0.05 * total["uses"])
    rules: list[tuple[np.ndarray, np.ndarray | int]] = [
        (listed, spelt.astype(int)),
        ((columns["capital"] > 0.6) & ~modifier, Tag.NOUN),
        ((spelt == Tag.PARTICIPLE) & ((heads < 0.5) | (nominal < 0.25)), Tag.PARTICIPLE),
        ((spelt == Tag.GERUND) & (verb > 0.3), Tag.GERUND),
        (
            (total["predicative"] > total["determined_head"])
            & (verb < 0.6)
            & (spelt == Tag.NOUN)
            & (total["predicative"] > 0.05 * total["uses"]),
            Tag.ADJECTIVE,
        ),
        ((columns["verb form"] == VerbForm.NONE) & (verb < 0.85) & ~modifier & (nominal >= 0.03), Tag.NOUN),
        (verb > 0.85, Tag.VERB),
        (modifier & (verb < 0.5), Tag.ADJECTIVE),
        ((nominal < 0.03) & (verb > 0.3), Tag.VERB),
        (nominal < 0.03, Tag.ADJECTIVE),
        (verb > 0.22, Tag.NOUN_OR_VERB),
    ]
    return np.select([holds for holds, _ in rules], [tag for _, tag in rules], Tag.NOUN)
