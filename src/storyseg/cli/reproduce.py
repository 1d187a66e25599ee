"""`storyseg reproduce`."""

from pathlib import Path

import click

from storyseg.cli.options import PATH, force_option, training_device_option


@click.command()
@click.argument("config", type=PATH)
@click.option(
    "--output-dir",
    type=PATH,
    required=True,
    metavar="DIR",
    help="For the tables, the figures and the trained models.",
)
@training_device_option
@force_option
def command(config: Path, output_dir: Path, device: str, force: bool) -> None:
    """Rebuild the papers' tables and figures.

    CONFIG is a TOML file that names the corpora. Run it again to go on after an interruption.
    """
    from storyseg.cli.output import emit
    from storyseg.errors import needs_extra

    with needs_extra("train", "reproducing the papers"):
        from storyseg.papers.experiments.reproduce import reproduce

    emit(reproduce(config, output_dir, device, force=force))
