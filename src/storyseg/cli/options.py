"""Options that several commands share."""

from typing import Annotated

from typer import Option

MODELS = "base, large, texttiling, dp, bayesseg, ddcrp, or a folder that `train` wrote."

ModelName = Annotated[str, Option(metavar="NAME|DIR", help=MODELS)]
MinLength = Annotated[str | None, Option(metavar="L", help="The shortest story, such as 90s, 5m or 200w.")]
MaxLength = Annotated[str | None, Option(metavar="L", help="The longest story.")]
Detail = Annotated[
    float, Option(metavar="X", help="Times the usual number of stories: 0.5 is fewer, 2 more.")
]
