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
    "Han": "chi_sim chi_tra chi_sim_vert chi_tra_vert jpn jpn_vert",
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
_NOT_LATIN = {language for languages in _LANGUAGES.values() for language in languages.split()}


def missing_language(script: str, languages: str) -> str | None:
    """A language to add for this script, or None if one of `languages`, such as eng+deu, covers it."""
    chosen = set(languages.split("+"))
    if any(script.lower() in language.lower() for language in chosen):  # A model for a whole script.
        return None
    if script not in _LANGUAGES:
        return "eng" if chosen <= _NOT_LATIN else None
    covering = _LANGUAGES[script].split()
    return None if chosen.intersection(covering) else covering[0]
