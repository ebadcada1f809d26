"""What to do about a page in a script that the engine, or its languages, cannot read."""

from msgspec.structs import replace

from pagebeam.ocr.engines import engine_for
from pagebeam.ocr.recognition import OcrImage
from pagebeam.ocr.sampling import UPRIGHT, try_sample
from pagebeam.ocr.tesseract.adapter import detect_script
from pagebeam.ocr.tesseract.installation import installed_languages
from pagebeam.ocr.tesseract.scripts import WITH_LATIN, covers, languages_for
from pagebeam.records.options import OcrEngineName, Options

MOST_TRIES = 6  # Of the installed languages of one script.
CLEAR = 0.88  # A language in which the sample has this confidence is the page's, or as good.


def missing_script(result: OcrImage, options: Options) -> tuple[str | None, Options | None]:
    """For a poorly read image: its script, if the options clearly lack that, and other options to try."""
    script, clear = detect_script(result.image)
    if not script or engine_for(options).covers(script, options):
        script, clear = "Han", False  # Detection often takes the pieces of its characters for Latin letters.
    if engine_for(options).covers(script, options):
        return None, None
    return script if clear else None, _options_for(script, result, options)


def _options_for(script: str, result: OcrImage, options: Options) -> Options | None:
    """Tesseract in the languages that the user named, or if there are none, in the installed one that reads best."""
    options = replace(options, ocr_engine=OcrEngineName.TESSERACT)
    if covers(script, options.ocr_lang):
        return options
    if options.ocr_lang != Options().ocr_lang:
        return None
    installed = installed_languages()
    best, best_confidence = None, UPRIGHT
    for language in [language for language in languages_for(script) if language in installed][:MOST_TRIES]:
        if (confidence := try_sample(result.sample, replace(options, ocr_lang=language)).confidence) > best_confidence:
            best, best_confidence = language, confidence
        if confidence >= CLEAR:
            break
    if best is None:
        return None
    return replace(options, ocr_lang=best if script in WITH_LATIN else f"{best}+{options.ocr_lang}")
