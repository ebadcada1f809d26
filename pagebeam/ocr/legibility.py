"""Judge a reading line by line: which lines to keep, and what to tell the user."""

from dataclasses import replace

from pagebeam.ocr.accents import LostAccents, accented_language
from pagebeam.ocr.confidence import FRAGMENT_LETTERS
from pagebeam.ocr.lines.words import GOOD_READING, OcrLine, OcrWord, confidence_of, words_of
from pagebeam.ocr.recognition import OcrImage
from pagebeam.ocr.tesseract.scripts import languages_for, package_of
from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.options import OcrEngineName, Options

LEGIBLE = 0.5  # Mean confidence below which more of a reading is wrong than right.
LONG_LINE = 20  # Characters. A shorter line that is illegible may be a signature or a logo.
CLEAR_LINE = 8  # Characters. Among illegible lines, a shorter one may read well by chance.
UNREAD = Diagnostic(
    Code.OCR_LOW_CONFIDENCE,
    "Some of the page looks like text, and could not be read",
    Severity.WARNING,
    hint="It may be handwriting, formulas, another language, or print that shows through from the other side.",
)


def judged(results: list[OcrImage], script: str | None, options: Options) -> tuple[list[OcrImage], Diagnostic | None]:
    """What to keep, and what is wrong, given any `script` that the options lack. An error means that most is lost."""
    lines = [line for result in results for line in result.lines]
    if (confidence := confidence_of(words_of(lines))) < LEGIBLE or script:
        kept = [replace(result, lines=list(filter(_is_clear, result.lines))) for result in results]
        but = ", but for its clear lines" if any(result.lines for result in kept) else ""
        message = f"OCR could not read the page; its text was left out{but}"
        return kept, _unsupported(script, options) if script else _doubt(message, Severity.ERROR, options)
    if any(result.lost_accents is LostAccents.MANY for result in results):
        return results, _without_accents("The page has letters with accents that OCR could not read", lines)
    if confidence < GOOD_READING:
        return results, _doubt(
            f"OCR's mean confidence is {confidence:.2f}; expect wrong words", Severity.WARNING, options
        )
    if poor := sum(_length(line) >= LONG_LINE and confidence_of(line.words) < LEGIBLE for line in lines):
        return results, _doubt(f"Lines that OCR read poorly: {poor}; expect wrong words", Severity.WARNING, options)
    if any(result.incomplete for result in results):
        return results, UNREAD
    if any(result.lost_accents for result in results):
        return results, _without_accents("A few words seem to have accents that OCR could not read", lines)
    return results, None


def _without_accents(finding: str, lines: list[OcrLine]) -> Diagnostic:
    example = accented_language(lines) or "script/Latin"
    hint = f"Install a language that has them, such as {package_of(example)}, and name it in --ocr-lang."
    return Diagnostic(Code.OCR_LOW_CONFIDENCE, f"{finding}; they are wrong or missing", Severity.WARNING, hint=hint)


def _unsupported(script: str, options: Options) -> Diagnostic:
    language = languages_for(script)[0]
    message = f"The page seems to be in {script} script, which OCR in {options.ocr_lang} cannot read"
    hint = (
        f"Install its language, such as {package_of(language)}, and add it: --ocr-lang {options.ocr_lang}+{language}."
    )
    return Diagnostic(Code.OCR_SCRIPT_UNSUPPORTED, message, Severity.ERROR, hint=hint)


def sure_share(words: list[OcrWord]) -> float:
    """The share of the characters that are in well-read words of some length."""
    sure = [word for word in words if word.confidence >= GOOD_READING and len(word.text) >= FRAGMENT_LETTERS]
    return sum(len(word.text) for word in sure) / max(sum(len(word.text) for word in words), 1)


def _doubt(message: str, severity: Severity, options: Options) -> Diagnostic:
    hint = "The page may be handwritten, badly scanned, or in a language that --ocr-lang does not name."
    if options.ocr_engine is OcrEngineName.TESSERACT:
        hint += " --ocr-engine ppocr reads poor print better."
    return Diagnostic(Code.OCR_LOW_CONFIDENCE, message, severity, hint=hint)


def _is_clear(line: OcrLine) -> bool:
    return _length(line) >= CLEAR_LINE and confidence_of(line.words) >= GOOD_READING


def _length(line: OcrLine) -> int:
    return sum(len(word.text) for word in line.words)
