"""Options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)  # whoever opens it says what is wrong with it
MODELS = "base, large, texttiling, dp, bayesseg, ddcrp, or a folder that `train` wrote."

model_option = click.option("--model", default="base", metavar="NAME|DIR", help=MODELS)
min_length_option = click.option(
    "--min-length", metavar="L", help="The shortest story, such as 90s, 5m or 200w."
)
max_length_option = click.option("--max-length", metavar="L", help="The longest story.")
detail_option = click.option(
    "--detail", default=1.0, metavar="X", help="Times the usual number of stories: 0.5 is fewer, 2 more."
)
output_option = click.option(
    "--output", "-o", type=PATH, metavar="FILE", help="Write here; the suffix sets the format."
)
fps_option = click.option("--fps", metavar="RATE", help="An EDL's frame rate, such as 25 or 29.97.")
training_device_option = click.option("--device", default="cpu", metavar="D", help="cpu or cuda.")
