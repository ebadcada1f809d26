"""Parse hOCR, the XML in which Tesseract gives its lines and words."""

from xml.etree import ElementTree

from pagebeam.ocr.lines.words import OcrLine, OcrWord


def parse_lines(hocr: bytes) -> list[OcrLine]:
    """The lines that hold any text, in reading order."""
    lines = []
    for element in ElementTree.fromstring(hocr).iterfind(".//*[@class='ocr_par']/*"):
        line = _properties(element)
        left, _, _, foot = line["bbox"]
        slope, offset = line.get("baseline", (0.0, 0.0))
        words = []
        for child in element:
            if text := (child.text or "").strip():
                word = _properties(child)
                x0, top, x1, bottom = word["bbox"]
                baseline = foot + offset + slope * ((x0 + x1) / 2 - left)
                words.append(OcrWord(text, x0, top, x1, bottom, baseline, word["x_wconf"][0] / 100))
        turn = -round(line.get("textangle", [0])[0] / 90) % 4
        if words and not turn and words[0].x0 > words[-1].x1:  # Layout takes Arabic and Hebrew from left to right too.
            words.sort(key=lambda word: word.x0)
        if words:
            lines.append(OcrLine(words, line["x_size"][0], turn))
    return lines


def _properties(element: ElementTree.Element) -> dict[str, list[float]]:
    parts = (part.split() for part in element.attrib["title"].split(";"))
    return {name: [float(value) for value in values] for name, *values in parts}
