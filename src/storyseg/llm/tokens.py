"""Bounds on the tokens of a text, for a model whose tokenizer is not known."""

import re

# Every tokenizer in use starts a token at each of these, or nearly so.
_PIECE = re.compile(r"[A-Za-z]+|[0-9]+|[!-/:-@\[-`{-~]+|[^\x00-\x7f\s]+|\n")
_ENGLISH_LETTERS, _OTHER_LETTERS = 8, 2  # per token, in a word of Latin letters


def most_tokens(text: str, english: bool = True) -> int:
    """Return a count that even a small tokenizer made for English stays under, over a page of text.

    A digit or mark is one token, and so is each byte outside ASCII. English words are cheap, unless they
    are in capitals.
    """
    total = 0
    for piece in _PIECE.findall(text):
        if not piece.isascii():
            total += len(piece.encode(errors="replace"))
        elif not piece.isalpha():
            total += len(piece) + piece.isdigit()  # the space before a number is a token too
        elif english and piece.islower() and len(piece) < 2 * _ENGLISH_LETTERS:
            total += 1 + len(piece) // _ENGLISH_LETTERS
        elif english and piece.istitle():
            total += 1 + len(piece) // (_ENGLISH_LETTERS // 2)
        else:
            total += -(-len(piece) // _OTHER_LETTERS)
    return total


def least_tokens(text: str) -> int:
    """Return a count that no tokenizer goes under: a server that reports fewer has dropped some text."""
    return sum(max(len(word) // 16, 1) if word.isascii() else max(len(word) // 5, 1) for word in text.split())
