"""Writes an invented document as LaTeX, which sets it in the style of a standard class."""

import re

import lxml.html

from training.invented import Invention

CLASSES = ("article", "article", "amsart", "proc")
ELEMENTS = {
    "h1": r"\begin{center}\Large\bfseries %s\end{center}",
    "h2": r"\section*{%s}",
    "h3": r"\subsection*{%s}\leavevmode\par ",
    "h4": r"\subsubsection*{%s}\leavevmode\par ",
    "p": r"%s\par ",
    "div": r"\par\smallskip{\parindent0pt %s\par}\smallskip ",
    "br": r"\leavevmode\\\relax %s",
    "b": r"{\bfseries %s}",
    "i": r"{\itshape %s}",
    "sup": r"\textsuperscript{%s}",
    "center": r"\begin{center}%s\end{center}",
    "ul": r"\begin{itemize}%s\end{itemize}",
    "ol": r"\begin{enumerate}%s\end{enumerate}",
    "li": r"\item %s",
    "table": r"\begin{center}\begin{tabular}{lrrrrrr}\hline %s\hline\end{tabular}\end{center}",
    "tr": r"%s\\",
    "td": "%s&",
    "figure": r"\begin{center}%s\end{center}",
    "figcaption": r"{\small %s}",
    "aside": r"\par\vfill{\footnotesize %s}\newpage ",
}
PICTURE = r"\leavevmode\pdfliteral{q .6 g 0 0 m 150 0 150 90 75 90 c f Q}\rule{0pt}{90pt}\hspace*{150pt}\par "


def as_latex(invention: Invention) -> str:
    """The page's margins widen to hold three lines of running text."""
    one, (width, height) = invention.one, invention.paper
    top, bottom = [margin + 35 * bool(invention.running) for margin in invention.margins]
    running = "".join(
        rf"\fancy{'head' if edge == 'top' else 'foot'}[{side[0]}]{{\footnotesize {_escaped(text)}}}"
        for (edge, side), text in invention.running.items()
    )
    running = running.replace(r"\#", r"\thepage{}").replace("@", "9").replace("\n", r"\\")
    return rf"""\documentclass[{one(10, 11, 12)}pt]{{{one(*CLASSES)}}}
        \usepackage[T1]{{fontenc}}\usepackage{{lmodern,fancyhdr}}\renewcommand\familydefault{{{one("lmr", "lmss")}}}
        \usepackage[papersize={{{width}bp,{height}bp}},hmargin={invention.side_margin}bp,top={top}bp,bottom={bottom}bp,
            headheight=40bp,headsep={one(10, 18, 25)}bp,footskip=40bp]{{geometry}}
        \pagestyle{{fancy}}\fancyhf{{}}{running}\renewcommand\headrulewidth{{{one(0, 0.4)}pt}}
        \begin{{document}}\setcounter{{page}}{{{invention.first_number}}}
        {_written(lxml.html.document_fromstring(invention.html))}\end{{document}}"""


def _written(element: lxml.html.HtmlElement) -> str:
    if element.tag == "svg":
        return PICTURE
    inner = _escaped(element.text) + "".join(_written(child) + _escaped(child.tail) for child in element)
    return ELEMENTS.get(element.tag, "%s") % inner


def _escaped(text: str | None) -> str:
    return re.sub(r"([#$%&_])", r"\\\1", text or "")
