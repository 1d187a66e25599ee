"""From words as they were said to the text of a title or keyword."""

from collections.abc import Mapping

from storyseg.titles.roles import Role
from storyseg.titles.spelling import ASKS, CAPITAL, CHARACTERS, PAIR, bare, key_of
from storyseg.titles.tokens import Tokens

_ASIDE = int(Role.ASIDE)


class Wording:
    """Keeps the case of a sentence that has both cases, and takes any other's from the lexicon."""

    def __init__(self, tokens: Tokens, mixed: Mapping[str, str]) -> None:
        self.tokens, self.mixed = tokens, mixed
        self._by_character = tokens.language == CHARACTERS
        known = len(tokens.lexicon) > 0
        self._recase = ~tokens.cased | (tokens.initial & tokens.has(CAPITAL) & ~tokens.names & known)

    def phrase(self, first: int, last: int) -> str:
        words = self.tokens.words[first : last + 1]
        if self._by_character:
            pairs = self.tokens.has(PAIR, slice(first, last)).tolist()
            words[:-1] = [word[0] if pair else word for word, pair in zip(words, pairs, strict=False)]
        elif self._recase[first]:
            count = 1 if self.tokens.cased[first] else len(words)
            words[:count] = map(self._recased, range(first, first + count), words)
        if last > first + 1:
            roles = self.tokens.roles[first : last + 1].tolist()
            words = [word for word, role in zip(words, roles, strict=True) if role != _ASIDE]
        return bare(("" if self._by_character else " ").join(words))

    def title(self, first: int, last: int) -> str:
        text = self.phrase(first, last)
        if self.tokens.roles[first] == Role.QUESTION and self.tokens.flags[last] & ASKS:
            text += "?"
        return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text

    def _recased(self, at: int, word: str) -> str:
        tokens = self.tokens
        entry = tokens.entries[tokens.ids[at]]
        word = word.lower()
        stem = bare(word).removesuffix("'s").removesuffix("’s")
        if entry["role"] < 0:  # a noun that the lexicon lacks is likely to be a name
            named = len(tokens.lexicon) > 0 and tokens.roles[at] == Role.NOUN and stem.isalpha()
        else:
            named = entry["capital"] > 0.65
        if not named:
            return word
        if entry["upper"] > entry["capital"] / 2:
            return word.replace(stem, stem.upper(), 1)
        capitalised = "-".join(map(str.capitalize, stem.split("-")))
        return word.replace(stem, self.mixed.get(key_of(stem), capitalised), 1)
