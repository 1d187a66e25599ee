"""Telling a jingle or slogan from a line of news. Neither has cue phrases, and either may be on anything."""

from storyseg.document import Document
from storyseg.titles.tags import Tag, function_words
from storyseg.vocabulary import LazyPattern

_MUSIC = LazyPattern(r"[♪♫♬🎵🎶]|[\[(](?:\w+ )?(?:music|musik|música|musique|jingle|song|singing|音乐|音楽)")
_LYRICS = LazyPattern("[♪♫♬🎵🎶]+ ?[^ ♪♫♬🎵🎶][^♪♫♬🎵🎶]*[♪♫♬🎵🎶]")
_ADDRESSING = "we we're we've we'll us our you you're your yourself it's let's"
_FULL_CLAUSE = 6  # words, which are taken to hold a verb where no lexicon shows one
_WELCOME = 3  # sentences
_SLOGAN = 4  # words in a row
_WORD = LazyPattern(r"\w+")
_SYLLABLES = LazyPattern(r"\b(la|na|da|ba|doo|dum)(?:[ -]\1){2}\b|啦啦啦|ラララ")
_REFRAIN = LazyPattern(r"\b(\w+)[ .]+\1[ .]+\1\b|\b(\w+ \w+)[ .]+\2\b")


def is_sung(text: str) -> bool:
    """Tell whether `plain` text has a caption's mark of music, or syllables such as "la la la"."""
    return bool(_MUSIC.search(text) or _SYLLABLES.search(text))


def is_sung_throughout(text: str) -> bool:
    """Tell whether all the words lie between musical notes, as captions have lyrics."""
    return not any(map(str.isalpha, _LYRICS.sub("", text)))


def has_refrain(text: str, language: str) -> bool:
    """Tell whether `plain` text repeats itself as in "ship it, ship it". A stutter starts on a small word."""
    tags = function_words(language)
    openers = (match[0].split()[0].rstrip(".") for match in _REFRAIN.finditer(text))
    return any(tags.get(word, Tag.NOUN) in (Tag.NOUN, Tag.DAY) for word in openers)


def after_jingle(sentences: Document, count: int) -> Document:
    """Return what follows a jingle of `count` sentences, and a welcome that says its slogan again."""
    jingle = _phrases(sentences[:count].text)
    welcome = range(count, min(count + _WELCOME, len(sentences) - 1))
    echoes = [at + 1 for at in welcome if jingle & _phrases(sentences[at].text)]
    return sentences[max([count, *echoes]) :]


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.lower())
    return {tuple(words[at : at + _SLOGAN]) for at in range(len(words) - _SLOGAN + 1)}


def has_statement(sentences: Document) -> bool:
    """Tell whether some sentences have a verb and more than names and dates, and address nobody."""
    from storyseg.titles.claims import VERBAL
    from storyseg.titles.ranker import bundled_ranker
    from storyseg.titles.tagger import batches

    [(language, batch)] = batches([sentences])
    tokens = bundled_ranker().tagger.tag(batch, language)
    size, has_verb = sentences.word_counts.sum(), VERBAL(tokens.tags).any()
    if not tokens.english:
        return bool(size >= _FULL_CLAUSE or (has_verb and size > 3))
    has_subject = ((tokens.tags >= Tag.NOUN) & ~tokens.names).any()
    return bool(size > 2 and has_verb and has_subject and not tokens.is_any(_ADDRESSING).any())
