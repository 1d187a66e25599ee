"""Make docs/review.png again: python benchmarks/screenshot.py [MODEL]"""

import os
import shutil
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from storyseg.segmenter import segment
from storyseg.writers.review.page import render_page

ROOT = Path(__file__).parents[1]


def main(model: str = "base") -> None:
    result = segment(ROOT / "examples/bulletin.vtt", model=model)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "bulletin.html")
        path.write_text(render_page(result), "utf-8")
        root = hasattr(os, "geteuid") and os.geteuid() == 0
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=not root
        )
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        page.goto(path.as_uri())
        for key in ("n", "ArrowDown", "ArrowDown"):
            page.keyboard.press(key)
        picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(
        ROOT / "docs/review.png", optimize=True
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
