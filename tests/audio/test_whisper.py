"""Naming, fetching and opening recognisers."""

import json
import os
import shutil
import subprocess
import sys

import huggingface_hub
import pytest
from synthetic_sound import read_aloud, write_media

from storyseg.audio.settings import DEFAULT_MODEL, AsrSettings
from storyseg.audio.speech import hear
from storyseg.audio.whisper import model_folder, model_identity
from storyseg.errors import ModelError
from storyseg.transcript import Recording
from storyseg.weights import hub
from storyseg.weights.folder import BUNDLED

TINY = "openai/whisper-tiny"


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    samples, _ = read_aloud(["The government will open a new hospital in the city next year."], [1])
    return Recording(write_media(tmp_path_factory.mktemp("speech") / "a.wav", samples))


def copy_of(kind, folder):
    converted = model_folder(TINY)
    shutil.copytree(converted if kind == "ctranslate2" else hub.fetch(TINY, "config.json").parent, folder)
    return folder


def test_turbo_is_large_v3_turbo():
    assert model_identity("turbo") == model_identity("openai/whisper-large-v3-turbo")


def test_every_default_download_is_pinned():
    encoder = json.loads((BUNDLED / "large/model.json").read_bytes())["settings"]["encoder"]
    assert {DEFAULT_MODEL, encoder} <= set(hub.REVISIONS)
    assert hub.fetch(TINY, "config.json").parent.name == hub.REVISIONS[TINY]


def test_a_download_names_its_revision_and_sends_no_telemetry(monkeypatch):
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "0")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", False)
    asked = []

    def download(name, file, revision):
        asked.append((revision, huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY))
        raise OSError("no network\nand more")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(ModelError, match=r"cannot be downloaded: no network$"):
        hub.fetch(TINY, "absent.json")
    assert asked == [(hub.REVISIONS[TINY], True)]


def test_downloaded_files_are_converted_without_the_network(tmp_path):
    model_folder(TINY)
    script = f"""
import socket
socket.socket.connect = socket.getaddrinfo = lambda *_: exit("went online")
from storyseg.audio.whisper import model_folder
print(model_folder({TINY!r}))
"""
    environment = os.environ | {"STORYSEG_CACHE": str(tmp_path)}
    assert str(tmp_path) in subprocess.check_output(
        [sys.executable, "-c", script], env=environment, text=True
    )


def test_a_folder_needs_no_list_of_languages(speech, tmp_path):
    folder = copy_of("safetensors", tmp_path / "tuned")
    listed = json.loads((folder / "generation_config.json").read_bytes())["lang_to_id"]
    (folder / "generation_config.json").unlink()
    assert "hospital" in [cue.text for cue in hear(speech, None, AsrSettings(str(folder))).cues]
    found = json.loads((model_folder(str(folder)) / "config.json").read_bytes())["lang_ids"]
    assert found == sorted(listed.values())


def test_a_converted_folder_without_languages_needs_to_be_told_one(speech, tmp_path):
    config = copy_of("ctranslate2", tmp_path / "tuned") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_bytes()) | {"lang_ids": []}))
    with pytest.raises(ModelError, match="--language"):
        hear(speech, None, AsrSettings(str(config.parent)))
    assert "hospital" in [cue.text for cue in hear(speech, None, AsrSettings(str(config.parent), "en")).cues]


@pytest.mark.parametrize("kind", ["safetensors", "ctranslate2"])
@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("tokenizer.json", None, "has no tokenizer"),
        ("tokenizer.json", "{", "cannot be"),
        ("config.json", "[", "damaged"),
    ],
)
def test_a_broken_folder_gives_a_message(kind, file, content, message, speech, tmp_path):
    folder = copy_of(kind, tmp_path / "broken")
    (folder / file).unlink()
    if content:
        (folder / file).write_text(content)
    with pytest.raises(ModelError, match=message):
        hear(speech, None, AsrSettings(str(folder)))
    shutil.rmtree(folder)


def test_a_very_long_name_gives_a_message():
    with pytest.raises(ModelError, match="is no model folder"):
        model_folder("x" * 5000)
