"""The characters that can be read from their shapes, how common each is, and which of them look alike."""

OTHER = ""  # The class of icons, and of the scripts that are not known here.
LIGATURES = ["ff", "fi", "fl", "ffi", "ffl", "ft", "fj", "ti", "tt", "tf", "tti", "Th", "st", "ct"]
ASCII = "".join(map(chr, range(0x21, 0x7F)))
_PUNCTUATION = "‘’“”„–—•…§¶†‡°©®™€£¥¢«»‹›¡¿·‰"
_ACCENTS = "´ˆ˜¯¨˙ˇ˘˚¸˝˛"
_ACCENTED = "àáâãäåçèéêëìíîïñòóôõöùúûüýÿāăąćčďēėęěğīįłńňőřśşšșťțūůűźżž"
_LATIN = _ACCENTED + _ACCENTED.upper() + "ßæœøðþđıÆŒØĐÞİªº¹²³¼½¾"
_GREEK = "αβγδεϵζηθϑικλμνξπϖρϱσςτυφϕχψωΓΔΘΛΞΠΣΥΦΨΩάέήίύώ"
_CYRILLIC = "бвгджзийклмнптфцчшщъыьэюяєБДЖЗИЙЛУЦЧШЩЪЫЬЭЮЯЄ"
_MATHEMATICS = "−±∓×÷≤≥≠≈∼≃≅≡∝∞∂∇√∑∏∫∮∈∉∋⊂⊃⊆⊇∪∩⋃⋂∧∨¬∀∃∅′″∗∘⊕⊖⊗⊙⊥⊤⋯⋮∴⊊‖⟨⟩⌊⌋⌈⌉≪≫⩽⩾≲≳≺≻⪯⪰≜⊢∠ℓℏℵ℘ℜℑℝℕℤℚℂ⋆⋄"
_PIECES = "⎛⎝⎞⎠⎡⎣⎤⎦⎧⎨⎩⎫⎬⎭\u20d7"
_ARROWS = "←→↑↓↔↕⇐⇒⇔↦↗↘⇌⇀➔➢⇨"
_SYMBOLS = "■□▪●○◆◇▲△▼▽►◄▷★☆☐☑☒✓✗❑❖♠♣♥♦♀♂☎✉☺♭♯"

CHARACTERS = [*ASCII, *LIGATURES, *_PUNCTUATION, *_ACCENTS, *_LATIN, *_GREEK, *_CYRILLIC]
CHARACTERS += [*_MATHEMATICS, *_PIECES, *_ARROWS, *_SYMBOLS]
FORMULA_SIGNS = frozenset(_MATHEMATICS + _GREEK + _SYMBOLS) - frozenset("ιυΥ")

# Roughly how often each is met, beside a letter of ASCII. That decides between shapes that are nearly the same.
FREQUENCIES = {
    **dict.fromkeys(CHARACTERS, 0.05),
    **dict.fromkeys(_CYRILLIC + "ικυςϱϑϖΥάέήίύώªº¹²³‹›¸˛˚˝„⋄⋆▪ıð", 0.01),
    **dict.fromkeys([*"‘“”–—•°©®−±×≤≥∈→′·∑∫αβγδελμπσθΔéèàáäöü", "ff", "fi", "fl", "ffi"], 0.25),
    **dict.fromkeys(ASCII + "’", 1.0),
    **dict.fromkeys("`^~|\\'\"_*", 0.15),
    "⊤": 0.002,  # A sans-serif T looks just the same.
}

# Letters of other scripts that are drawn just as a class is. Only the letters round them tell them apart.
TWINS: dict[str, str] = {}
for _shape, _twin in [
    *zip("ABEZHIKMNOPTXoó", "ΑΒΕΖΗΙΚΜΝΟΡΤΧοό", strict=True),
    *zip("ABEKMHOPCTXIΓΠΦaeopcyxiëï", "АВЕКМНОРСТХІГПФаеорсухіёї", strict=True),
]:
    TWINS[_shape] = TWINS.get(_shape, "") + _twin

# The classes that these letters pass for when they are set as small capitals.
SMALL_CAPITALS = dict(zip("bhkmt", "внкмт", strict=True))

# A font that maps a glyph to one of a group is never corrected to another of it.
LOOK_ALIKES = [
    *("Il1|!ıιi/[]", "Oo0°○∘˚º", "-–—−_¯", "'’‘′´`,¸", '"“”″„˝', "~∼˜", "^ˆ∧Λ", "*∗⋆★", ".·•●˙▪■", "x×χ✗", "vν∨υ"),
    *("<‹⟨(", ">›⟩)", "Σ∑", "Π∏", "Δ△", "U∪⋃", "ßβ", "εϵ∈є", "Øø∅φϕ", "uυ", "kκк", "pρ", "wω", "□☐❑", "gq9", "3зЗ"),
]
