"""What to do about a page in a script, or with accents, that the engine, or its languages, cannot read."""

from msgspec.structs import replace

from pagebeam.ocr.accents import accented_language
from pagebeam.ocr.engines import engine_for
from pagebeam.ocr.lines.words import GOOD_READING, is_known, words_of
from pagebeam.ocr.recognition import OcrImage
from pagebeam.ocr.sampling import UPRIGHT, try_sample
from pagebeam.ocr.tesseract.adapter import detect_script
from pagebeam.ocr.tesseract.installation import installed_languages
from pagebeam.ocr.tesseract.scripts import WITH_ACCENTS, WITH_LATIN, covers, languages_for
from pagebeam.ocr.tesseract.word_lists import lexicon
from pagebeam.records.options import OcrEngineName, Options

MOST_TRIES = 6  # Of the installed languages of one script.
OWN_LANGUAGE = 0.75  # The least share of a page's words that its language's list has.
CLEAR = 0.94  # A language in which the sample has this confidence is the page's, or as good.


def missing_script(result: OcrImage, options: Options) -> tuple[str | None, Options | None]:
    """For a poorly read image: its script, if the options clearly lack that, and other options to try."""
    script, clear = detect_script(result.image)
    if not script or engine_for(options).covers(script, options):
        script, clear = "Han", False  # Detection often takes the pieces of its characters for Latin letters.
    if engine_for(options).covers(script, options):
        return None, None
    return script if clear else None, _options_for(script, result, options)


def with_accents(result: OcrImage, options: Options) -> Options | None:
    """For an image whose accents were lost: Tesseract, in the languages that were named or in one that reads better."""
    named = replace(options, ocr_engine=OcrEngineName.TESSERACT)
    if options.ocr_lang != Options().ocr_lang:
        return named if options.ocr_engine is not OcrEngineName.TESSERACT else None
    if (own := accented_language(result.lines)) in installed_languages():
        return replace(named, ocr_lang=own)
    best = _best_language(WITH_ACCENTS, result, named, GOOD_READING)
    return replace(named, ocr_lang=best) if best else None


def is_in_language(result: OcrImage, options: Options) -> bool:
    """Another language may have as many accents, and give the wrong ones."""
    is_word, words = lexicon(options.ocr_lang), words_of(result.lines)
    return sum(is_known(word.text, is_word) for word in words) > OWN_LANGUAGE * len(words)


def _options_for(script: str, result: OcrImage, options: Options) -> Options | None:
    """Tesseract in the languages that the user named, or if there are none, in the installed one that reads best."""
    options = replace(options, ocr_engine=OcrEngineName.TESSERACT)
    if covers(script, options.ocr_lang):
        return options
    if options.ocr_lang != Options().ocr_lang:
        return None
    if not (best := _best_language(languages_for(script), result, options, UPRIGHT)):
        return None
    return replace(options, ocr_lang=best if script in WITH_LATIN else f"{best}+{options.ocr_lang}")


def _best_language(languages: list[str], result: OcrImage, options: Options, least: float) -> str | None:
    """Of those that are installed, the one that reads a few lines best, with more confidence than the `least`."""
    installed = installed_languages()
    best, best_confidence = None, least
    for language in [language for language in languages if language in installed][:MOST_TRIES]:
        if (confidence := try_sample(result.sample, replace(options, ocr_lang=language)).confidence) > best_confidence:
            best, best_confidence = language, confidence
        if confidence >= CLEAR:
            break
    return best
