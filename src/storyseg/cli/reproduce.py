"""`storyseg reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    config: Annotated[Path, Argument(help="A TOML file that names the corpora.")],
    output_dir: Annotated[Path, Option(help="For the tables, the figures and the trained models.")],
    device: Annotated[str, Option(help="cpu or cuda.")] = "cpu",
) -> None:
    """Rebuild the papers' tables and figures. Run it again to go on after an interruption."""
    from storyseg.cli.output import emit
    from storyseg.errors import needs_extra

    with needs_extra("train", "reproducing the papers"):
        from storyseg.experiments.reproduce import reproduce

    emit(reproduce(config, output_dir, device))
