import pytest

from tests.tables.typeset import table

ROWS = [["Berth", "Calls", "Dues"], ["North", "12", "1,340.50"], ["South", "7", "(95.25)"], ["East", "31", "880.00"]]
TOTAL = ["Total", "50", "2,125.25"]


@pytest.fixture
def confidence_of(tables_of):
    return lambda rows: tables_of([table(rows, "grid")])[0].confidence


def test_totals_that_add_up_raise_it_and_a_wrong_one_lowers_it(confidence_of):
    wrong = ["Total", "50", "2,315.75"]
    assert 1 > confidence_of([*ROWS, TOTAL]) > confidence_of(ROWS) > 0.95 > 0.7 > confidence_of([*ROWS, wrong])


@pytest.mark.parametrize("row", [["West", "4 19", "60.00"], ["West", "Pool", "60.00"], ["", "4", "60.00"]])
def test_a_sign_of_a_fault_lowers_it(confidence_of, row):
    assert confidence_of([*ROWS, row]) < 0.9
