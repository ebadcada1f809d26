import random

import pytest

from pagebeam.tables.numbers import read_number, unit_of_label
from pagebeam.tables.scales import read_scale

READINGS = {
    "€399,00": (399, "€"),
    "399,- €": (399, "€"),
    "$(1,204.5)": (-1204.5, "$"),
    "($1,204)": (-1204, "$"),
    "(2.4)%": (-2.4, "%"),
    "12,5 %": (12.5, "%"),
    "1.234.567": (1234567, None),
    "1 234,50 zł": (1234.5, "zł"),
    "CHF 1'234.50": (1234.5, "CHF"),
    "₹12,34,567": (1234567, "₹"),
    "-S$22.80": (-22.8, "S$"),
    "84.20-": (-84.2, None),
    "0,125": (0.125, None),
    "+.5": (0.5, None),
    "1.5e-3": (0.0015, None),
    "71.2**": (71.2, None),
    "48¹": (48, None),
    "١٢٫٥": (12.5, None),
    **{f"{minus}7": (-7, None) for minus in "-−–—‑﹣－"},
    "117.000": (None, None),
}


@pytest.mark.parametrize(("text", "expected"), READINGS.items())
def test_a_number_and_its_unit(text, expected):
    number = read_number(text)
    assert (number.value, number.unit) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "—",
        "$—",
        "n/a",
        "03.03.2031",
        "3-5",
        "12 34",
        "00417",
        "10⁶",
        "(12",
        "4 kg",
        "1,23,4",
        "$5%",
        "9" * 16,
        "B12",
    ],
)
def test_what_is_no_number(text):
    assert read_number(text) is None


@pytest.mark.parametrize("seed", range(3))
def test_any_printed_number_is_read_back_under_its_mark(seed):
    rng = random.Random(seed)
    for _ in range(300):
        places, (group, mark) = rng.randrange(5), rng.choice([",.", ".,", " ,", "'.", "\u202f,"])
        value = round(rng.uniform(-1, 1) * 10 ** rng.randrange(10), places)
        digits = f"{abs(value):,.{places}f}".translate(str.maketrans(",.", group + mark))
        text = rng.choice(["({})", "−{}", "{}-"] if value < 0 else ["{}", "€ {}", "{} EUR"]).format(digits)
        assert read_number(text).values[mark] == value, text


def test_the_unit_of_a_label():
    labels = {
        "Amount (EUR)": "EUR",
        "% of sales": "%",
        "Price in €": "€",
        "VAT 19%": None,
        "EUROPE": None,
        "$ or €": None,
    }
    assert {label: unit_of_label(label) for label in labels} == labels


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("(In millions, except shares, which are in thousands)", 1e6),
        ("Dollars in Billions", 1e9),
        ("£'000", 1e3),
        ("€m", 1e6),
        ("in TEUR", 1e3),
        ("Angaben in Mio. €", 1e6),
        ("(en milliers d'euros)", 1e3),
        ("（単位：百万円）", 1e6),
        ("The board met twice. " * 8 + "Dues were as follows ($ in thousands):", 1e3),
        ("Dues rose by $5 million.", None),
        ("Distance (miles)", None),
        ("Loans over $1,000", None),
        ("The port invested in millions of ways, and the board said so. " * 3, None),
    ],
)
def test_a_scale(text, scale):
    assert read_scale(text) == scale
