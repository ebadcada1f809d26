"""Formulas as LaTeX, from the fonts, sizes and places of their glyphs and the rules between them."""
