"""The text that a glyph's name spells: by the Adobe Glyph List's rules, or as TeX and journals' fonts name theirs."""

import re
import unicodedata
from functools import lru_cache


def _pairs(text: str) -> dict[str, str]:
    parts = text.split()
    return dict(zip(parts[::2], parts[1::2], strict=True))


_TEX = _pairs(
    """angbracketleft ⟨ angbracketright ⟩ floorleft ⌊ floorright ⌋ ceilingleft ⌈ ceilingright ⌉ bardbl ‖
    vextendsingle | vextenddouble ‖ prime ′ negationslash \u0338 mapsto ↦ vector \u20d7 epsilon1 ϵ pi1 ϖ rho1 ϱ
    lscript ℓ star ⋆ dotlessj ȷ latticetop ⊤ owner ∋ Rfractur ℜ Ifractur ℑ similarequal ≃ lessmuch ≪ greatermuch ≫
    follows ≻ precedesequal ⪯ followsequal ⪰ equivasymptotic ≍ circledot ⊙ circleminus ⊖ circledivide ⊘
    circlecopyrt ○ diamondmath ⋄ triangle △ triangleinv ▽ triangleleft ◁ triangleright ▷ turnstileleft ⊢
    turnstileright ⊣ arrownortheast ↗ arrowsoutheast ↘ arrownorthwest ↖ arrowsouthwest ↙ arrowbothv ↕
    arrowdblbothv ⇕ arrowlefttophalf ↼ arrowleftbothalf ↽ arrowrighttophalf ⇀ arrowrightbothalf ⇁ wreathproduct ≀
    coproduct ∐ unionmulti ⊎ unionsq ⊔ intersectionsq ⊓ subsetsqequal ⊑ supersetsqequal ⊒ flat ♭ natural ♮ sharp ♯
    contintegral ∮ hat ˆ radicalbt √ radicalvertex | radicaltp | bracehtipdownleft ⏟ bracehtipdownright ⏟
    bracehtipupleft ⏟ bracehtipupright ⏟ square □ squaresolid ■ check ✓ defines ≜ lessorsimilar ≲ greaterorsimilar ≳
    lessorequalslant ⩽ greaterorequalslant ⩾ subsetnoteql ⊊ planckover2pi ℏ planckover2pi1 ℏ visiblespace ␣"""
)
_TEX_SIZE = re.compile(r"(?:[bB]igg?|text|display|wide(?:r|st)?)$")
_LARGE_OPERATORS = str.maketrans("∪∩⊕⊗⊙⊎⊔∧∨", "⋃⋂⨁⨂⨀⨄⨆⋀⋁")
# Linotype numbered the glyphs of its Mathematical Pi and Universal fonts.
_LINOTYPE = _pairs(
    """H9004 Δ H9018 Σ H9021 Φ H9023 Ψ H9024 Ω H9251 α H9252 β H9253 γ H9254 δ H9255 ε H9256 ζ H9257 η H9258 θ H9260 κ
    H9261 λ H9262 μ H9263 ν H9264 ξ H9266 π H9267 ρ H9268 σ H9270 τ H9273 χ H9274 ψ H9275 ω H9278 φ H9280 ϵ H11001 +
    H11002 − H11003 × H11005 = H11006 ± H11008 ∝ H11009 ∞ H11011 ∼ H11013 ≡ H11015 ≈ H11021 < H11022 > H11032 ′
    H11033 ″ H11034 ° H11349 ≤ H11350 ≥"""
)


@lru_cache(maxsize=4096)
def spell_name(name: str, font: str = "") -> str:
    """Empty for a name that is only a number, such as g12, or that stands for a private code."""
    if text := _TEX.get(name) or _LINOTYPE.get(name):
        return text
    from fontTools.agl import toUnicode  # Few documents need it, and it takes as long to import as ten pages to read.

    if not (text := toUnicode(name, isZapfDingbats="dingbats" in font.lower())) and (size := _TEX_SIZE.search(name)):
        return spell_name(name[: size.start()]).translate(_LARGE_OPERATORS)
    return "" if any(unicodedata.category(character) in ("Co", "Cc", "Cs") for character in text) else text
