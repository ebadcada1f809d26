// The source of opentype.pdf: `typst compile --no-pdf-tags opentype.typ`.
#set page(width: 16cm, height: auto)
#show math.equation: set text(font: "Latin Modern Math")
#let filler = [The readings of the gauge are taken each morning, and the following relation holds between them:]
#filler $ x = (-b plus.minus sqrt(b^2 - 4 a c)) / (2 a) $
#filler $ (x + a)^n = sum_(k=0)^n binom(n, k) x^k a^(n-k) $
#filler $ f(x) = a_0 + sum_(n=1)^infinity (a_n cos (n pi x) / L + b_n sin (n pi x) / L) $
#filler $ integral_0^infinity e^(-x^2) d x = sqrt(pi) / 2 $
#filler $ A = mat(a, b; c, d) $
#filler $ hat(y)_i = alpha + beta x_i $
#filler $ lim_(n -> infinity) (1 + 1/n)^n = e $
The area is $A = pi r^2$ for a radius $r$, and the term $x x$ has two letters.
