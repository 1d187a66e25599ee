"""Downloads from the Hugging Face hub: at pinned revisions, once, and without telemetry."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from storyseg.errors import ModelError

# A publisher's later commit must not change our results. Any other model is taken from its main branch.
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-medium": "abdf7c39ab9d0397620ccaea8974cc764cd0953e",
    "openai/whisper-large-v3-turbo": "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
}

log = logging.getLogger(__name__)


def fetch(name: str, file: str) -> Path:
    """Return a file of a model that is a local folder, in the download cache, or on the hub."""
    with downloading(name, file) as hub:
        if Path(name, file).is_file():
            return Path(name, file)
        cached = hub.try_to_load_from_cache(name, file, revision=REVISIONS.get(name))
        if isinstance(cached, str):
            return Path(cached)
        log.info("downloading %s of %s, once", file, name)
        return Path(hub.hf_hub_download(name, file, revision=REVISIONS.get(name)))


def fetch_folder(name: str, patterns: list[str]) -> Path:
    """Return a folder with those files of a model on the hub that match a pattern."""
    with downloading(name, "its files") as hub:
        log.info("downloading %s", name)
        return Path(hub.snapshot_download(name, revision=REVISIONS.get(name), allow_patterns=patterns))


@contextmanager
def downloading(name: str, what: str) -> Iterator[Any]:
    """Yield the hub's client with its telemetry off, and report any failure in the block as ours."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub
    from huggingface_hub import constants, utils

    constants.HF_HUB_DISABLE_TELEMETRY = True  # the client reads the variable only when first imported
    if not sys.stderr.isatty():
        utils.disable_progress_bars()
    try:
        yield huggingface_hub
    except Exception as error:  # the client raises the types of whichever HTTP library it uses
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"{name}: is no model folder, and {what} cannot be downloaded: {cause}") from error
