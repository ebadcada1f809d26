"""Which of Tesseract's languages cover which scripts, by the names that its script detection gives."""

# A language that is not listed is written in Latin letters. The first of each is the one that a hint suggests.
_LANGUAGES = {
    "Arabic": "ara fas urd pus snd uig",
    "Armenian": "hye",
    "Bengali": "ben asm",
    "Cyrillic": "rus ukr bel bul mkd srp kaz kir mon tat tgk aze_cyrl uzb_cyrl",
    "Devanagari": "hin mar nep san",
    "Ethiopic": "amh tir",
    "Georgian": "kat kat_old",
    "Greek": "ell grc",
    "Gujarati": "guj",
    "Gurmukhi": "pan",
    "Han": "chi_sim chi_tra jpn chi_sim_vert chi_tra_vert jpn_vert",
    "Hangul": "kor kor_vert",
    "Hebrew": "heb yid",
    "Hiragana": "jpn jpn_vert",
    "Japanese": "jpn jpn_vert chi_sim chi_tra",
    "Kannada": "kan",
    "Katakana": "jpn jpn_vert",
    "Khmer": "khm",
    "Korean": "kor kor_vert",
    "Lao": "lao",
    "Malayalam": "mal",
    "Myanmar": "mya",
    "Oriya": "ori",
    "Sinhala": "sin",
    "Tamil": "tam",
    "Telugu": "tel",
    "Thai": "tha",
    "Tibetan": "bod dzo",
}
# For Latin letters with accents, in the order that they are tried. The first two, for the whole script, have most.
WITH_ACCENTS = [
    "script/Latin",
    "Latin",
    "vie",
    "fra",
    "deu",
    "spa",
    "por",
    "pol",
    "ces",
    "tur",
    "ron",
    "hun",
    "swe",
    "dan",
    "fin",
    "ita",
    "nld",
    "slk",
    "lit",
    "lav",
    "yor",
]
WITH_LATIN = {"Han", "Hangul", "Hiragana", "Japanese", "Katakana", "Korean"}  # Their models read English too.
_NOT_LATIN = {language for languages in _LANGUAGES.values() for language in languages.split()}
# Debian names the packages of whole scripts by ISO 15924. For the others, that is the script's first four letters.
_SCRIPT_CODES = {
    "Armenian": "armn",
    "Canadian": "cans",
    "Cyrillic": "cyrl",
    "Greek": "grek",
    "Gujarati": "gujr",
    "Gurmukhi": "guru",
    "Japanese": "jpan",
    "Kannada": "knda",
    "Khmer": "khmr",
    "Lao": "laoo",
    "Latin": "latn",
    "Malayalam": "mlym",
    "Myanmar": "mymr",
    "Oriya": "orya",
    "Syriac": "syrc",
    "Tamil": "taml",
    "Tibetan": "tibt",
}


def languages_for(script: str) -> list[str]:
    """The commonest first, and last the models for the whole script, as Debian and Homebrew name them."""
    return [*_LANGUAGES.get(script, "eng").split(), script, f"script/{script}"]


def covers(script: str, languages: str) -> bool:
    """Whether one of `languages`, such as eng+deu, is written in the script."""
    chosen = set(languages.split("+"))
    if script not in _LANGUAGES:
        return not chosen <= _NOT_LATIN
    whole = any(script.lower() in language.lower() for language in chosen)
    return whole or not chosen.isdisjoint(_LANGUAGES[script].split())


def package_of(language: str) -> str:
    """Debian's package for a language such as chi_sim, or for a whole script such as script/Latin or HanS_vert."""
    name = language.removeprefix("script/")
    if name[:1].isupper():
        script = name.partition("_")[0]
        name = f"script_{_SCRIPT_CODES.get(script, script[:4])}{'_vert' * name.endswith('_vert')}"
    return f"tesseract-ocr-{name.lower().replace('_', '-')}"
