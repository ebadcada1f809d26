"""The languages' networks, as run here, against Tesseract's own library."""

import random
import shutil

import numpy as np
import pytest
from PIL import Image

from pagebeam.ocr.lines.words import words_of
from pagebeam.ocr.tesseract.hocr import parse_lines
from pagebeam.ocr.tesseract.installation import language_files
from pagebeam.ocr.tesseract.library import Layout, loaded
from pagebeam.ocr.tesseract.network import network_of
from tests.ocr.pages import TEXT, image_of, read, scan, text, text_of


def strip(line):
    image = np.asarray(image_of(text([line], 2, 4), size=(240, 14), dpi=185))[:36]
    return image[:, : np.flatnonzero(image.min(axis=0) < 128)[-1] + 5]


def spelt(network, chances):
    best = chances.argmax(axis=1)
    return "".join(network.alphabet.characters[code] for code in best[np.diff(best, prepend=-1) != 0]).strip()


@pytest.mark.parametrize(("language", "line"), [("eng", "Ferry 27 leaves at 8:45"), ("deu", "Die Fähre ist größer")])
def test_it_reads_as_the_library_does(language, line):
    network = network_of(*language_files(language))
    theirs = " ".join(word.text for word in words_of(parse_lines(loaded(language).hocr(strip(line), Layout.LINE))))
    assert spelt(network, *network.run([strip(line)])) == theirs == line


def test_a_line_reads_the_same_among_others():
    network, chance = network_of(*language_files("eng")), random.Random(0)
    words = ["harbour", "opens", "at", "eight", "tickets", "1984"]
    lines = [" ".join(chance.choices(words, k=chance.randint(1, 5))) for _ in range(12)]
    assert [spelt(network, chances) for chances in network.run(list(map(strip, lines)))] == lines


def test_other_scripts_and_files_are_left_to_the_library(tmp_path):
    assert [network_of(file) for file in language_files("jpn+osd")] == [None, None]
    cut = shutil.copy(*language_files("eng"), tmp_path / "cut")
    cut.write_bytes(cut.read_bytes()[:100_000])
    assert network_of(cut) is None


def test_each_line_in_its_own_language(tmp_path):
    lines = ["Die Fähre für Gäste fährt früh über den Fluß.", "Les élèves âgés sont déjà à côté du quai."]
    assert text_of(read(tmp_path, scan(text(lines)), ocr_lang="eng+deu+fra")[0]) == " ".join(lines)


def test_a_poster_of_a_hundred_megapixels_stays_within_the_memory_limit(tmp_path):
    poster, size = Image.new("1", (8400, 11900), 1), (2384, 3370)
    notice = image_of(text(size=14, x=20), dpi=400).convert("1", dither=Image.Dither.NONE)
    for corner in ((200, 200), (6000, 10000)):
        poster.paste(notice, corner)
    poster.save(file := tmp_path / "poster.pdf", resolution=8400 / size[0] * 72)
    page, footer = read(tmp_path, file.read_bytes())
    assert (text_of(page), page.errors, footer.status) == (f"{TEXT} {TEXT}", [], "ok")
