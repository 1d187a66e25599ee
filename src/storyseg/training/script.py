"""What the trainers of the punctuation and title models share. `--model` names neither."""

import argparse
import logging
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch

from storyseg.errors import ModelError, StorysegError
from storyseg.training.job import Job
from storyseg.training.run import read_config


def corpus_shares(job: Job, shares: Sequence[float]) -> np.ndarray:
    """Return each corpus's share of training, which is equal if none is given."""
    if shares and len(shares) != len(job.corpora):
        raise ModelError(f"the config gives {len(shares)} shares for {len(job.corpora)} corpora")
    given = np.array(shares or [1] * len(job.corpora), float)
    return given / given.sum()


def run_script(train: Callable[[Job], None]) -> None:
    """Run a trainer as the command line says. The same command goes on after an interruption."""
    parser = argparse.ArgumentParser(description="Train a bundled text model.")
    parser.add_argument("config", type=Path)
    parser.add_argument("output", type=Path, help="a new folder")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    output = arguments.output
    if output.exists():
        parser.error(f"{output} exists")
    work = output.with_name(f"{output.name}.training")
    try:
        config = read_config(arguments.config)
        job = Job(
            [Path(path) for path in config.corpora], work / "model", work, (), config.settings, config.seed
        )
        job.output.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(config.seed)
        train(job)
    except StorysegError as error:
        parser.exit(1, f"{error}\n")
    job.output.replace(output)
    shutil.rmtree(work)
