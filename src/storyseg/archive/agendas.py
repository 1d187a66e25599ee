"""The agendas that lie among an archive's inputs: whose each is, and which go unused."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from storyseg.archive.names import Pair
from storyseg.outputs import file_identity
from storyseg.readers.agenda import agenda_beside, is_agenda, programme_name

log = logging.getLogger(__name__)

_NAMES = (
    "agenda|run[ _-]?down|running[ _-]order|run[ _-]of[ _-]show|topics|tagesordnung|ordre[ _-]du[ _-]jour"
    "|orden[ _-]del[ _-]d[ií]a|议程|議程"
)
_BARE = re.compile(rf"(?i)(?:(?:meeting|show)[ _-]?)?(?:{_NAMES})(?:\.txt|\.md|\.docx|\.csv|\.txt\.txt)")
# This may as well be a transcript of "The Rundown".
_DOUBTFUL = re.compile(rf"(?i)(?<![a-z])(?:{_NAMES})(?![a-z]).*\.(?:txt|docx)$")


def is_bare_agenda(path: str | Path) -> bool:
    """Tell whether a file is named as an agenda, but after no programme: `agenda.txt` or `Rundown.docx`."""
    return bool(_BARE.fullmatch(os.path.basename(path)))  # noqa: PTH119, as an archive has many files


def without_bare_agendas(pairs: Sequence[Pair]) -> list[Pair]:
    """Keep only the `rundown.txt` that goes with a `rundown.mp3`, as that is its transcript."""
    return [(source, audio) for source, audio in pairs if audio or not is_bare_agenda(source)]


def folder_agendas(agendas: Sequence[Path], sources: Sequence[str]) -> dict[str, str]:
    """Return the bare agenda of each source that is its folder's only programme and has none by name.

    Every agenda that is left without a programme gets a warning.
    """
    if not agendas:
        return {}
    folders = defaultdict(list)
    for source in sources:
        folders[Path(source).parent].append(source)
    named = {source: agenda_beside(Path(source)) for source in sources}
    used = {file_identity(agenda) for agenda in named.values() if agenda}
    given: dict[str, str] = {}
    for path in agendas:
        if path.name.startswith("~$") or str(path) in named or file_identity(path) in used:
            continue
        names = {programme_name(Path(source)) for source in folders[path.parent]}
        lacking = [source for source in folders[path.parent] if not (named[source] or source in given)]
        if is_agenda(path) or (len(names) == 1 and not lacking):
            log.warning("%s: not used: no input has that name, or it has another agenda", path)
        elif len(names) == 1:
            log.info("%s: taken for the agenda of %s", path, ", ".join(lacking))
            given |= dict.fromkeys(lacking, str(path))
        else:
            log.warning(
                "%s: not used, as its folder has %d programmes: name it after one, as in NAME.agenda%s",
                *(path, len(names), path.suffix),
            )
    return given


def name_doubtful(pairs: Sequence[Pair]) -> None:
    """Warn once of the transcripts that may be agendas, such as `May agenda.docx`."""
    if doubtful := [source for source, audio in pairs if not audio and _DOUBTFUL.search(Path(source).name)]:
        more = f" and {len(doubtful) - 1} more" if doubtful[1:] else ""
        log.warning(
            "%s%s: read as speech: if it is an agenda, name it NAME.agenda.txt or .docx", doubtful[0], more
        )
