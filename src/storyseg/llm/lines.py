"""A document's sentences as a model is shown them."""

import numpy as np

from storyseg.document import Document
from storyseg.llm.tokens import most_tokens
from storyseg.text.printable import one_line
from storyseg.transcript import Opening

GAP = "[...]"
_LONG_PAUSE = 2.0  # seconds
_NAME_LENGTH = 40


def shown_lines(document: Document, longest: int, english: bool) -> tuple[list[str], np.ndarray]:
    """Return each sentence with what marks its start, and its tokens, which are at most `longest`."""
    lines, sizes, speaker = [], [], None
    for sentence in document:
        marks = ["(pause)"] if (sentence.pause or 0) >= _LONG_PAUSE else []
        if sentence.opens == Opening.STORY:
            marks.append("(new story)")
        if sentence.speaker and sentence.speaker != speaker:
            marks.append(f"{sentence.speaker[:_NAME_LENGTH]}:")
        elif sentence.opens == Opening.TURN:
            marks.append(">>")
        speaker = sentence.speaker
        # Some servers read <|...|> as the end of a message, and the transcript's tags are ours to write.
        line = one_line(" ".join([*marks, sentence.text])).replace("<", "‹")
        line, size = _shortened(line, longest, english)
        lines.append(line)
        sizes.append(size)
    return lines, np.array(sizes, int)


def _shortened(line: str, longest: int, english: bool) -> tuple[str, int]:
    """Take the middle out of a line that is too long."""
    shown, kept = line, len(line) // 2
    while (size := most_tokens(shown, english)) > longest and kept:
        kept = min(kept - 1, kept * longest // size)
        shown = f"{line[:kept]} {GAP} {line[len(line) - kept :]}"
    return shown, size
