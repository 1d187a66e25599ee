"""Training an adapter for a tiny T5, and running it without torch."""

import json

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import T5Config, T5ForConditionalGeneration

import storyseg
from storyseg.errors import ModelError
from storyseg.titles.written.t5 import ADAPTER, T5
from storyseg.training.run import train
from storyseg.training.written import Settings, in_sentence_case, read_examples
from storyseg.weights.folder import ModelFolder

SUBJECTS = ("harbour", "museum", "railway", "library")
TEXT = (
    "The {0} in the town has a plan, and the plan for the {0} is that it will be open to all of the people."
)


def write_corpus(path, titles, copies=1):
    stories = [
        {"title": title, "units": [{"text": TEXT.format(name)}]}
        for name, title in zip(SUBJECTS, titles, strict=True)
    ]
    path.write_text("".join(json.dumps({"id": str(n), "stories": stories}) + "\n" for n in range(copies)))
    return path


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("t5")
    words = ["<pad>", "</s>", "<unk>", *(f"▁{word}" for word in sorted({*TEXT.split(), *SUBJECTS}))]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    sizes = {
        "vocab_size": len(words) + 3,
        "d_model": 64,
        "d_kv": 16,
        "d_ff": 96,
        "num_layers": 2,
        "num_heads": 4,
    }
    config = T5Config(
        **sizes, feed_forward_proj="gated-gelu", tie_word_embeddings=False, decoder_start_token_id=0
    )
    model = T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight) / 4)
    model.save_pretrained(folder)
    saved = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(saved | {"tie_word_embeddings": False}))
    return folder


@pytest.fixture(scope="module")
def adapter(base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    corpus = write_corpus(folder / "corpus.jsonl", [f"Plan For The {name.title()}" for name in SUBJECTS])
    settings = {"base": str(base), "steps": 120, "batch": 4, "rate": 0.01, "plain_layers": 1, "bare": 0}
    return train([corpus], output=folder / "model", architecture="written-titles", settings=settings)


def test_an_adapter_writes_the_titles_that_it_was_taught(adapter):
    text = " ".join(TEXT.format(name) for name in SUBJECTS)
    result = storyseg.segment(text=text, stories=4, titles=adapter)
    assert [story.title for story in result] == [f"Plan for the {name}" for name in SUBJECTS]


def test_the_converted_model_agrees_with_transformers(base, adapter):
    folder, model = ModelFolder.open(adapter), T5ForConditionalGeneration.from_pretrained(base).eval()
    arrays, tokenizer = folder.arrays(ADAPTER), Tokenizer.from_file(str(base / "tokenizer.json"))
    for name, layer in model.named_modules():
        if f"{name}.up" in arrays:
            layer.weight.data += (
                torch.tensor(arrays[f"{name}.up"]).float() @ torch.tensor(arrays[f"{name}.down"]).float()
            )
    text = TEXT.format("museum")
    [drafts] = T5(folder, str(adapter)).drafts([text])
    assert len(drafts) >= 4
    for draft in drafts[:4]:
        inputs, labels = (torch.tensor([tokenizer.encode(each).ids]) for each in (text, draft.title))
        expected = -model(input_ids=inputs, labels=labels).loss.item() * labels.numel()
        assert draft.score == pytest.approx(expected, abs=0.1, rel=0.1)


def test_only_titles_that_the_story_bears_out_are_learnt(tmp_path):
    titles = ["The Harbour Plan", "Shocking Scandal Exposed", "Intro and plan", "Library"]
    examples = read_examples(write_corpus(tmp_path / "a.jsonl", titles), Settings(), np.random.default_rng(0))
    assert [example.title for example in examples] == ["the harbour plan"]
    with pytest.raises(ModelError, match="no English story with a title of its own"):
        read_examples(
            write_corpus(tmp_path / "b.jsonl", titles, copies=3), Settings(), np.random.default_rng(0)
        )


def test_a_title_is_learnt_in_the_case_of_running_text():
    spellings = {"nato": "NATO", "meets": "meets", "in": "in"}
    assert in_sentence_case("Nato Meets In Oslo.", spellings) == "NATO meets in Oslo"
