"""Fitting a representation for TextTiling, and choosing its blocks and cutoff on dev."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import product

import numpy as np

from storyseg.models.texttiling import block_similarity, tiling_gains
from storyseg.training.job import Job, settings_from
from storyseg.training.topics.material import Example, load_material
from storyseg.training.topics.representations import RepresentationSettings as Settings
from storyseg.training.topics.representations import fit_representation
from storyseg.training.topics.tuning import choose
from storyseg.weights.folder import write_manifest

BLOCKS, RADII, SLACKS = (1, 2, 4, 8, 12, 20, 40), (1, 2, 3, 5, 10, 20), (-1, -0.5, 0, 0.5, 1, 2)


def train(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    material = load_material(job, settings)
    represent = fit_representation(material, settings, job)

    def decoder(example: Example) -> Callable[[int, int, float], list[int]]:
        vectors = represent(example.sentences)
        similarity = {block: block_similarity(vectors, block) for block in BLOCKS}
        return lambda block, radius, slack: [
            0,
            *np.flatnonzero(tiling_gains(similarity[block], radius, slack) > 0).tolist(),
        ]

    grid = [{"block": b, "radius": r, "slack": s} for b, r, s in product(BLOCKS, RADII, SLACKS)]
    write_manifest(job.output, "texttiling", asdict(settings) | choose(grid, decoder, material.dev_corpora))
