"""Invents an everyday document as HTML, in a random style and language, and notes the kind of each text in it."""

import random
from collections import defaultdict
from datetime import date
from html import escape
from itertools import product

from faker import Faker

from pagebeam.records.page import BlockKind

LATIN = ("en_US",) * 8 + ("de_DE", "fr_FR", "es_ES", "it_IT", "nl_NL", "pl_PL")
LOCALES = (*LATIN, "ru_RU", "zh_CN", "ja_JP")
FONTS = ("Liberation Serif", "Liberation Sans", "Carlito", "Lato", "Open Sans", "EB Garamond", "DejaVu Serif")
COLOURS = ("#000",) * 5 + ("#1f3864", "#2e74b5", "#a61c00", "#38761d", "#555")
SIDES = ("left", "center", "right")
PAPERS = ((595, 842), (612, 792), (612, 792), (595, 842), (432, 648), (842, 595))
# How often each part occurs in a section.
GENRES = {
    "report": {"prose": 10, "bullets": 3, "table": 1, "chart": 2, "picture": 1, "remark": 1, "quotation": 1},
    "paper": {"prose": 12, "bullets": 1, "table": 1, "chart": 2, "picture": 1, "run_in": 2},
    "letter": {"prose": 8, "bullets": 1, "address": 2, "remark": 2, "fields": 1},
    "form": {"fields": 8, "clauses": 2, "prose": 2, "bullets": 2, "remark": 2, "table": 1, "signature": 1},
    "minutes": {"prose": 5, "run_in": 4, "bullets": 2, "fields": 1, "remark": 1, "verse": 1},
    "flyer": {"prose": 4, "bullets": 3, "remark": 2, "picture": 2, "address": 2, "verse": 1},
    "statement": {"table": 8, "prose": 2},
    "invoice": {"table": 4, "fields": 4, "address": 3, "remark": 1, "prose": 1},
    "contract": {"clauses": 6, "prose": 4, "run_in": 2, "signature": 1},
    "slides": {"bullets": 6, "chart": 2, "picture": 2, "table": 1, "remark": 1, "verse": 1},
}
FAKERS = {locale: Faker(locale) for locale in LOCALES}


class Invention:
    """`html` is the document's body, and `texts` its texts by kind.

    `running` gives the text at each edge and side, where # is the page's number and @ the count of pages.
    """

    def __init__(self, seed: int, locales: tuple[str, ...] = LOCALES) -> None:
        self.dice = dice = random.Random(seed)
        self.fake = FAKERS[dice.choice(locales)]
        self.fake.seed_instance(seed)
        self.genre = dice.choice([*GENRES, "report", "report"])
        self.texts: dict[BlockKind, list[str]] = defaultdict(list)
        self.size = dice.choice((16, 18, 20) if self.genre == "slides" else (9, 10, 10, 11, 11, 12, 12))
        self.is_bare = self.chance(0.2)  # It has no running text, so its body may reach nearer to the edge.
        self.margins = [dice.uniform(25, 60) if self.is_bare else dice.uniform(40, 100) for _ in range(2)]
        self.case = dice.choice((str.capitalize, str.title, str.title))
        self.numbering = dice.choice(("", "", "", "", "{}", "{}.", "roman", "letter"))
        self.ending = dice.choices(("", ":", ".", "?"), (30, 5, 1, 1))[0]
        self.paper = self.one((720, 540), (960, 540)) if self.genre == "slides" else self.one(*PAPERS)
        self.side_margin = self.one(40, 54, 72, 90)
        self.first_number = self.one(1, 1, 1, 7, 24, 135)
        self.running = {} if self.is_bare else self.running_texts()
        self.running_size = min(self.size, 12) * self.one(0.7, 0.8, 0.9, 1, 1)
        self.running_style = f"font-size: {self.running_size}pt; color: {self.one(*COLOURS)}; " + self.one(
            "", "", "", "font-style: italic;", "font-weight: bold;", f"font-family: '{self.one(*FONTS)}';"
        )
        self.css, self.html = self.style(), self.document()

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def one(self, *choices):
        return self.dice.choice(choices)

    def some(self, make, least: int, most: int, between: str = "") -> str:
        return between.join(make() for _ in range(self.dice.randint(least, most)))

    def words(self, least: int, most: int) -> str:
        return self.fake.sentence(self.dice.randint(least, most), variable_nb_words=False)[:-1]

    def date(self) -> str:
        day = date.fromordinal(self.dice.randint(725_000, 740_000))
        return day.strftime(self.one("%B %d, %Y", "%d %B %Y", "%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%B %Y"))

    def noted(self, kind: BlockKind, text: str) -> str:
        self.texts[kind].append(text)
        return escape(text)

    def style(self) -> str:
        one, font = self.one, self.dice.choice(FONTS if self.chance(0.97) else ("Liberation Mono",))
        gap, display, colour = one(0, 0.4, 0.7, 1, 1.2), one(font, font, *FONTS[:5]), one(*COLOURS)
        columns = 2 if self.genre in ("paper", "flyer", "report") and self.chance(0.3) else "auto"
        css = f"""body, p, div, li, td {{font-family: "{font}"; line-height: {one(115, 115, 120, 130, 140, 150, 190)}%}}
            body {{font-size: {self.size}pt; margin: 0}} h1, h2, h3, h4 {{line-height: 120%}}
            main {{columns: {columns}; column-gap: 2em}} div, ul, ol, table, figure {{margin: {max(gap, 0.5)}em 0}}
            p {{margin: {gap}em 0; text-indent: {0 if gap else 1.5}em; text-align: {one("left", "left", "justify")}}}
            figure {{break-inside: avoid; text-align: {one("left", "center")}}} td {{padding: 1pt 6pt}}
            table {{border-collapse: collapse; width: 100%}}
            td {{border-{one("top", "width")}: 1px; border-style: solid}}
            figcaption {{font-size: {one(0.8, 0.9, 1)}em; {one("", "font-style: italic", "font-weight: bold")}}}
            aside {{font-size: 0.8em; margin-top: 2em; border-top: {one(0, 1)}px solid; break-after: page}}"""
        size = one(1, 1, 1.15, 1.15, 1.3, 1.5, 1.8, 2.2, 2.8)
        for level in range(1, 5):
            marks = ["font-weight: bold"] if self.chance(0.8 if size < 1.25 else 0.6) else ["font-weight: normal"]
            plain = size < 1.15 and "normal" in marks[0]
            extras = ("text-transform: uppercase", "font-style: italic", "text-decoration: underline")
            marks.append(one(*extras, extras[0], *["text-align: center"] * 2, "color: #2e74b5") if plain else "")
            marks.append(one(*extras, extras[0]) if self.chance(0.3) else "")
            marks.append("text-align: center" if self.chance(0.6 if level == 1 else 0.1) else "")
            marks.append(one("border-bottom: 1px solid", "background: #dde; padding: 3pt") if self.chance(0.12) else "")
            css += f"""h{level} {{font-size: {size}em; font-family: "{display}"; color: {colour}; break-after: avoid;
                {";".join(marks)};
                margin: {one(max(gap, 0.7), 1, 1.2, 1.6, 2.4)}em 0 {one(0, 0.2, 0.5, gap, gap, 1.2)}em}}"""
            size = max(1.0, size * one(0.6, 0.75, 0.85))
        return css + ("h2 {break-before: page; font-size: 1.7em; margin-top: 0}" if self.genre == "slides" else "")

    def running_texts(self) -> dict[tuple[str, str], str]:
        one, fake = self.one, self.fake
        numbers = ["#"] * 6 + ["- # -", "Page #", "Page # of @", "# / @", "Seite # von @", "Página #", "# | Page"]
        numbers.append(f"{one(*'AB237')}-#")
        title, company = self.case(self.words(2, 7)), fake.company().replace('"', "")
        names = [title, title.upper(), company, self.date(), fake.url(), fake.name(), fake.file_name()]
        names += [f"© {self.dice.randint(1990, 2025)} {company}", f"{title} | #", f"#    {title}"]
        names += [f"{company} · {fake.street_address()}\nTel. {fake.phone_number()} · {fake.domain_name()}"]
        names += [f"{company}\n{title}", f"{company}\n{title}\n{self.date()}"]
        names += [f"{company} – {title}", f"{title}, {self.date()}", fake.bothify("???-%##/%# Rev. %").upper()]
        names += [f"{title} {self.dice.randint(1, 60)} ({self.dice.randint(1990, 2025)}) {fake.numerify('1##–2##')}"]
        texts = [one(*numbers)] * self.chance(0.75) + self.dice.sample(names, one(0, 0, 1, 1, 2, 3))
        places = list(product(("top", "bottom"), SIDES))
        return dict(zip(self.dice.sample(places, len(texts)), texts, strict=True))

    def document(self) -> str:
        opening = self.stamp() if self.chance(0.15) else ""
        if self.genre == "letter":
            opening += self.address() + f"<div>{self.date()}</div>" + self.address()
            opening += f"<div>{self.words(1, 1)} {self.fake.name()},</div>" + self.some(self.prose, 1, 4)
        elif self.chance(0.85):
            opening += f"<h1>{self.title_lines() if self.chance(0.3) else self.title(2, 12)}</h1>"
            opening += self.address() + self.fields() if self.genre in ("invoice", "minutes") else ""
            opening += self.byline() if self.chance(0.9 if self.genre == "paper" else 0.4) else ""
        count = self.dice.randint(0, 2) if self.genre == "letter" else self.dice.randint(2, 6)
        sections = "".join(self.section([number + 1]) for number in range(count))
        closing = self.signature() if self.genre in ("letter", "minutes", "form") else ""
        return f"{opening}<main>{sections}{closing}</main>"

    def section(self, numbers: list[int]) -> str:
        label = self.numbering.format(".".join(map(str, numbers))) if "{" in self.numbering else ""
        if self.numbering in ("roman", "letter") and len(numbers) == 1:
            label = (("I", "II", "III", "IV", "V", "VI") if self.numbering == "roman" else "ABCDEF")[
                numbers[0] - 1
            ] + "."
        tag = f"h{len(numbers) + 1}"
        html = f"<{tag}>{self.title(1, self.one(2, 3, 5, 9, 14), label, self.ending)}</{tag}>"
        if self.genre == "statement" and self.chance(0.6):
            html = self.statement()
        divided = len(numbers) < 3 and self.genre != "slides" and self.chance(0.25)
        parts = GENRES[self.genre]
        count = self.dice.randint(not divided, 2 if self.genre == "slides" else 4)
        html += "".join(getattr(self, part)() for part in self.dice.choices(list(parts), parts.values(), k=count))
        if divided:
            html += "".join(self.section([*numbers, number + 1]) for number in range(self.dice.randint(1, 3)))
        return html + (self.notes() if self.genre in ("paper", "report") and self.chance(0.1) else "")

    def title(self, least: int, most: int, label: str = "", ending: str = "") -> str:
        text = self.case(self.words(least, most))
        if self.chance(0.2):
            more = self.one(self.case(self.words(1, 5)), self.fake.name(), self.fake.numerify("20##"))
            text += self.one(": {}", " – {}", " ({})", ", {}", " & {}", " {}").format(more)
        return self.noted(BlockKind.HEADING, f"{label} {text}{ending}".strip())

    def title_lines(self) -> str:
        lines = [self.fake.company(), self.case(self.words(2, 6)), self.date()][: self.one(2, 2, 3)]
        self.noted(BlockKind.HEADING, " ".join(lines))
        return "<br>".join(map(escape, lines))

    def statement(self) -> str:
        one = self.one
        looks = f"font-size: {one(1, 1, 1.15)}em; text-transform: {one('uppercase', 'none')}"
        title = f"<b style='{looks}'>{self.title_lines() if self.chance(0.7) else self.title(2, 7)}</b>"
        unit = one("<br><b>({})</b>", "<br>({})", "<br><i>({})</i>")
        units = self.some(lambda: unit.format(self.words(1, 6)), 0, 2)
        place = f"margin: 1.5em 0; break-before: {one('page', 'auto')}"
        return f"<center style='{place}'>{title}{units}</center>{self.table(25)}"

    def sentence(self) -> str:
        return self.fake.sentence(self.dice.randint(6, 22))

    def prose(self) -> str:
        ending = f" {self.words(2, 8)}:" if self.chance(0.08) else ""
        scrap = f"<p style='margin-top: 1em'>{self.words(3, 8)}</p>" if self.chance(0.06) else ""  # It has no stop.
        return f"{scrap}<p>{self.some(self.sentence, 1, self.one(2, 5, 9), ' ')}{ending}</p>"

    def run_in(self) -> str:
        opening = self.one(self.fake.name() + ":", self.words(1, 3) + self.one(".", ":"))
        return f"<p><b>{opening}</b> {self.one(self.words(1, 5) + '.', self.some(self.sentence, 1, 4, ' '))}</p>"

    def clauses(self) -> str:
        """Numbered sentences and questions, which are no headings however they are set."""
        section, looks = self.one("", f"{self.dice.randint(1, 9)}."), self.one("{}", "{}", "<b>{}</b>")
        texts = [self.words(7, 30) + self.one(".", ".", "?", ";", ":") for _ in range(self.dice.randint(2, 5))]
        return "".join(f"<p>{looks.format(f'{section}{at}. {text}')}</p>" for at, text in enumerate(texts, 1))

    def bullets(self) -> str:
        tag, longest, stop = self.one("ul", "ul", "ol"), self.one(4, 8, 25), self.one("", ".")
        lead = f"<p>{self.words(4, 12)}:</p>" if self.chance(0.3) else ""
        return f"{lead}<{tag}>{self.some(lambda: f'<li>{self.words(1, longest)}{stop}', 2, 6)}</{tag}>"

    def remark(self) -> str:
        looks = self.one("font-weight: bold", "font-style: italic", "color: #a61c00", "font-size: 0.8em")
        text = self.one(
            self.sentence(), self.words(4, 10) + self.one(".", "!"), f"{self.words(2, 5)} {self.fake.url()}"
        )
        text = text.upper() if self.chance(0.15) else text
        return f"<div style='{looks}; text-align: {self.one('left', 'left', 'center')}'>{text}</div>"

    def quotation(self) -> str:
        looks = f"margin: 1em 3em; font-size: {self.one(0.9, 1, 1.4)}em; font-style: {self.one('italic', 'normal')}"
        return f"<div style='{looks}'>“{self.sentence()}”<div align=right>— {self.fake.name()}</div></div>"

    def verse(self) -> str:
        looks = f"font-weight: {self.one('normal', 'normal', 'bold')}; text-align: {self.one('left', 'center')}"
        lines = self.some(lambda: self.words(3, 8) + self.one("", ",", ",", "."), 3, 6, "<br>")
        return f"<div style='{looks}'>{lines}</div>"

    def fields(self) -> str:
        fake, label, blank = self.fake, self.one("<b>{}:</b>", "<b>{}:</b>", "{}:"), self.chance(0.4)

        def field() -> str:
            value = self.one(fake.name, self.date, fake.phone_number, fake.city, fake.email, fake.company)()
            return f"{label.format(self.words(1, 3))} {'_' * self.dice.randint(12, 40) if blank else value}"

        return f"<div>{self.some(field, 2, 6, self.one('<br>', '</div><div>'))}</div>"

    def address(self) -> str:
        name = self.one("{}", "<b>{}</b>").format(self.one(self.fake.name, self.fake.company)())
        lines = [name, *self.fake.address().splitlines(), self.one("", self.fake.phone_number(), self.fake.email())]
        return f"<div align={self.one('left', 'left', 'right', 'center')}>{'<br>'.join(lines)}</div>"

    def signature(self) -> str:
        name = self.one(str, str, str.upper)(self.fake.name())
        name = self.one("{}", "<b>{}</b>").format(name)
        return f"<div>{self.words(1, 2)},</div><br><div>{name}<br>{self.fake.job()}<br>{self.fake.company()}</div>"

    def byline(self) -> str:
        fake, mark = self.fake, self.one("", "", "<sup>1</sup>")
        names = self.some(lambda: fake.name() + mark, 1, 4, ", ")
        looks = f"font-size: {self.one(1, 1.1, 1.2)}rem; font-weight: {self.one('normal', 'normal', 'bold')}"
        lines = self.dice.sample([fake.company(), self.date(), fake.email(), fake.city()], self.one(0, 1, 3))
        rest = "".join(f"<div>{line}</div>" for line in lines)
        return f"<div align={self.one('center', 'center', 'left')}><div style='{looks}'>{names}</div>{rest}</div>"

    def stamp(self) -> str:
        text = self.one(self.words(1, 2).upper(), f"{self.words(1, 1).upper()}<br>{self.date()}")
        looks = f"font: bold {self.one(1.2, 1.6, 2)}em sans-serif; color: {self.one('red', '#000', 'blue')}"
        looks += f"; display: inline-block; border: {self.one(0, 2)}px solid"
        return f"<div align=right><span style='{looks}'>{text}</span></div>"

    def notes(self) -> str:
        def note() -> str:
            text = self.one(self.sentence(), self.fake.url(), f"{self.fake.name()}, {self.words(3, 8)}, 12.")
            return f"<div><sup>{self.dice.randint(1, 40)}</sup> {self.noted(BlockKind.FOOTNOTE, text)}</div>"

        return f"<aside>{self.some(note, 1, 3)}</aside>"

    def table(self, most_rows: int = 10) -> str:
        columns = self.dice.randint(2, 5)
        head = "".join(f"<td><b>{self.words(1, 2)}</b>" for _ in range(columns + 1))

        def row() -> str:
            cells = self.some(lambda: self.fake.numerify("<td>%,###"), columns, columns)
            return f"<tr><td>{self.words(1, 4)}{cells}"

        note = f"<small>{self.one(self.sentence(), self.words(2, 8))}</small>" if self.chance(0.2) else ""
        return f"<table><tr>{head}{self.some(row, 3, most_rows)}</table>{note}"

    def figure(self, drawing: str) -> str:
        label = self.one("", "", f"Figure {self.dice.randint(1, 12)}. ")
        caption = self.noted(BlockKind.CAPTION, label + self.words(4, 16) + self.one("", "."))
        caption = f"<figcaption>{caption}</figcaption>" if self.chance(0.7) else ""
        return f"<figure><svg width=300 height=190 overflow=visible>{drawing}</svg>{caption}</figure>"

    def picture(self) -> str:
        def blot() -> str:
            return (
                f"<circle cx={self.dice.randint(70, 230)} cy={self.one(60, 125)} r=60 fill={self.fake.hex_color()} />"
            )

        return self.figure(self.some(blot, 7, 9))

    def chart(self) -> str:
        """With few shapes, so that its labels are not always taken into a figure."""
        count, size = self.dice.randint(2, 5), self.one(9, 11, 13)
        shapes = ["<path d='M30 10V160H295' fill=none stroke=black />"]
        labels = [(self.dice.randint(60, 200), self.dice.randint(15, 60), self.words(1, 3))]
        labels += [(0, 160 - 45 * step, f"{step * 20}%") for step in range(self.one(0, 4))]
        for index in range(count):
            x, height = 40 + index * 250 // count, self.dice.randint(20, 90)
            bar = f"<rect x={x} y={160 - height} width=25 height={height} fill=teal />"
            shapes.append(bar if count % 2 else f"<path d='M{x} {160 - height}l50 -20' stroke=teal />")
            labels.append((x, 176, self.words(1, 1)))
        looks = f"font-size={size} font-family='{self.one(*FONTS)}' font-weight={self.one('normal', 'normal', 'bold')}"
        shapes += [f"<text x={x} y={y} {looks}>{self.noted(BlockKind.FIGURE, text)}</text>" for x, y, text in labels]
        return self.figure("".join(shapes))
