"""Prints invented documents with Chromium, each with its truth beside it."""

import json
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from training.invented import Invention

DOCUMENTS = 600
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
OFFLINE = ["--disable-background-networking", "--disable-component-update"]


def print_inventions(folder: Path) -> None:
    """Make `SEED.pdf` and `SEED.json` for each seed that has none."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (seeds := [seed for seed in range(DOCUMENTS) if not (folder / f"{seed}.json").exists()]):
        return
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET + OFFLINE).new_page()
        for seed in seeds:
            invention = Invention(seed)
            tab.set_content(invention.html)
            tab.pdf(path=folder / f"{seed}.pdf", prefer_css_page_size=True, print_background=True, page_ranges="1-3")
            truth = {"texts": invention.texts, "margins": invention.margins}
            (folder / f"{seed}.json").write_text(json.dumps(truth), encoding="utf-8")
