"""The characters that a formula may hold, and their LaTeX. No other character is ever written into it."""

import unicodedata


def _commands(pairs: str) -> dict[str, str]:
    """From pairs such as `≤leq`."""
    return {pair[0]: "\\" + pair[1:] for pair in pairs.split()}


def _themselves(characters: str) -> dict[str, str]:
    return {character: character for character in characters}


GREEK = _commands(
    """αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa ϰvarkappa λlambda μmu
    µmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta
    ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi \u03a9Omega \u2126Omega"""
)
LETTERLIKE = _commands("ℓell ℏhbar ħhbar ℘wp ℜRe ℑIm ℵaleph ℶbeth ∂partial ∇nabla ıimath ȷjmath")
RELATIONS = _themselves("=<>") | {"≔": ":="}
RELATIONS |= _commands(
    """≤leq ≥geq ⩽leqslant ⩾geqslant ≦leqq ≧geqq ≠neq ≡equiv ≈approx ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ≺prec ≻succ
    ⪯preceq ⪰succeq ≼preccurlyeq ≽succcurlyeq ≲lesssim ≳gtrsim ≍asymp ≐doteq ≜triangleq ∈in ∉notin ∋ni ⊂subset ⊃supset
    ⊆subseteq ⊇supseteq ⊊subsetneq ⊑sqsubseteq ⊒sqsupseteq ⊢vdash ⊣dashv ⊨models ∣mid ∤nmid →to ←leftarrow
    ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ⟶longrightarrow ⟵longleftarrow ⟹Longrightarrow
    ⟸Longleftarrow ⟺Longleftrightarrow ⟷longleftrightarrow ⟼longmapsto ↪hookrightarrow ↠twoheadrightarrow ↑uparrow
    ↓downarrow ↗nearrow ↘searrow ⇀rightharpoonup ⇌rightleftharpoons ⇝rightsquigarrow"""
)
OPERATORS = {"+": "+", "−": "-"} | _commands(
    """±pm ∓mp ×times ÷div ·cdot ⋅cdot ∙bullet ∗ast *ast ⋆star ∘circ ◦circ ∩cap ∪cup ∧wedge ∨vee ⊕oplus ⊖ominus
    ⊗otimes ⊙odot ⊘oslash ⊎uplus ⊓sqcap ⊔sqcup ∖setminus \\setminus ⋄diamond ⋊rtimes ⋉ltimes ≀wr ◁triangleleft
    ▷triangleright ⊠boxtimes"""
)
INTEGRALS = _commands("∫int ∬iint ∭iiint ∮oint")
LARGE_OPERATORS = INTEGRALS | _commands(
    "∑sum ∏prod ∐coprod ⋃bigcup ⋂bigcap ⋀bigwedge ⋁bigvee ⨁bigoplus ⨂bigotimes ⨀bigodot ⨄biguplus ⨆bigsqcup"
)
OPENING = _themselves("([") | _commands("{{ ⟨langle \u2329langle \u3008langle ⌊lfloor ⌈lceil")
CLOSING = _themselves(")]") | _commands("}} ⟩rangle \u232arangle \u3009rangle ⌋rfloor ⌉rceil")
UPRIGHT_BARS = _commands("|vert ‖Vert ∥Vert")  # By name, since a | would end a cell of a table in Markdown.
PUNCTUATION = _themselves(",.;:")
OTHERS = _themselves("0123456789/!") | {"′": "'", "'": "'", "″": "''", "°": r"{}^{\circ}"}
OTHERS |= _commands(
    """∞infty ∀forall ∃exists ¬neg ∅emptyset ⊥bot ⊤top …ldots ⋯cdots ⋮vdots ⋱ddots ∠angle △triangle †dagger ‡ddagger
    ♭flat ♯sharp ♮natural √surd %% ## ∴therefore"""
)
# Beside a formula these are part of the prose. They count only above or below its line.
ONLY_IN_SCRIPTS = {"-": r"\text{-}", "–": "-", "•": r"\bullet", "?": "?"}

ACCENTS = _commands(
    """ˆhat ^hat \u0302hat ˜tilde ~tilde \u0303tilde ¯bar ˉbar \u0304bar \u0305bar ˙dot \u0307dot ¨ddot \u0308ddot
    \u20d7vec ˇcheck \u030ccheck ˘breve \u0306breve ´acute \u0301acute `grave \u0300grave ˚mathring
    \u030amathring"""
)
# How plain text shows each accent.
COMBINING = {command: sign for sign, command in ACCENTS.items() if unicodedata.combining(sign) and sign != "\u0305"}
NEGATION = "\u0338"
# Signs that TeX draws as two glyphs, one overlapping the other.
OVERLAID = {
    "−→": "⟶",
    "←−": "⟵",
    "=⇒": "⟹",
    "⇐=": "⟸",
    "⇐⇒": "⟺",
    "←→": "⟷",
    "↦→": "↦",
    "↦−": "↦",
    "∼=": "≅",
    "=∼": "≅",
    "|=": "⊨",
    "↪→": "↪",
    "/∈": "∉",
    "∈/": "∉",
    "⟶→": "⟶",
    "−−": "−",
    NEGATION + "=": "≠",
    "=" + NEGATION: "≠",
    NEGATION + "∈": "∉",
    "∈" + NEGATION: "∉",
}
# The pieces that a tall delimiter is built of. A straight piece fits several.
PIECES = {
    piece: whole
    for whole, pieces in {"(": "⎛⎜⎝", ")": "⎞⎟⎠", "[": "⎡⎢⎣", "]": "⎤⎥⎦", "{": "⎧⎨⎩", "}": "⎫⎬⎭", "|": "⎪⏐"}.items()
    for piece in pieces
}
WITH_LIMITS = frozenset(["lim", "liminf", "limsup", "max", "min", "sup", "inf", "det", "gcd", "Pr", "argmax", "argmin"])
NAMED = {"mod": r"\operatorname{mod}", "argmax": r"\operatorname*{arg\,max}", "argmin": r"\operatorname*{arg\,min}"}
_FUNCTIONS = "sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan exp log ln lg arg deg dim hom ker mod"
FUNCTIONS = WITH_LIMITS | frozenset(_FUNCTIONS.split())
# Of prose, though in italics they could be products of variables.
_SHORT_WORDS = """a an as at be by do if in is it no of on or so to up we al et cf eg ie vs all and any are but can for
    has its let not one per see set the two via was de du en la le un el es der die das ist und les des est que"""
SHORT_WORDS = frozenset(_SHORT_WORDS.split())
