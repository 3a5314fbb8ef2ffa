from decimal import Decimal

import pytest

from festivals.refusals import Refusal
from festivals.typed import read_email, read_phone, read_sum


@pytest.mark.parametrize(
    ("typed", "currency", "amount"),
    [
        ("RM 1,288.50", "MYR", "1288.50"),
        ("\u202aRM\xa01 288\u202c\u200e", "MYR", "1288"),
        ("1.288,50", "MYR", "1288.50"),
        ("1'288", "MYR", "1288"),
        ("12,50", "MYR", "12.50"),
        ("500令吉", "MYR", "500"),
        ("马币500元", "MYR", "500"),
        ("RM1688++", "MYR", "1688"),
        ("RM 200/-", "MYR", "200"),
        ("888 nett", "MYR", "888"),
        ("RM -", "MYR", "0"),
        ("nil", "MYR", "0"),
        ("rm-5", "MYR", "-5"),
        ("+３０", "MYR", "30"),
        (".50", "MYR", "0.50"),
        ("−S$20", "SGD", "-20"),
        ("SGD $20", "SGD", "20"),
    ],
)
def test_sums_are_read_as_people_type_them(typed, currency, amount):
    assert read_sum(typed, currency, signed=True) == Decimal(amount)


@pytest.mark.parametrize(
    ("typed", "currency", "why"),
    [
        ("S$10", "MYR", "Others are not converted"),
        ("USD 10", "MYR", "Others are not converted"),
        ("$10", "MYR", "Others are not converted"),
        ("US$10", "SGD", "Others are not converted"),
        ("RM 10", "SGD", "Others are not converted"),
        ("1.000", "MYR", "thousands or cents"),
        ("0.001", "MYR", "whole cents"),
        ("747 04", "MYR", "Give a number"),
        ("1RM2", "MYR", "is not a sum"),
        ("-5", "MYR", "Give a number"),
        ("NaN", "MYR", "Give a number"),
        ("9" * 40, "MYR", "Give a number"),
        ("1688++", "MYR", "figure alone"),
    ],
)
def test_a_doubtful_sum_is_refused_with_the_reason(typed, currency, why):
    with pytest.raises(Refusal, match=why):
        read_sum(typed, currency, alone=True)


@pytest.mark.parametrize(
    ("typed", "country", "stored"),
    [
        ("\u202a012\u2011345 6789\u202c", "MY", "+60123456789"),
        ("123456789", "MY", "+60123456789"),
        ("9137 7948", "MY", None),
        ("8123 4567", "MY", None),
        ("012-345 6789", "SG", None),
        ("9137 7948", "SG", "+6591377948"),
        ("+65 9137 7948", "MY", "+6591377948"),
        ("65 9137 7948", "MY", "+6591377948"),
        ("0065 9137 7948", "MY", "+6591377948"),
        ("03-2141 8888", "MY", "+60321418888"),
    ],
)
def test_a_phone_that_may_be_a_neighbours_is_asked_about(typed, country, stored):
    if stored:
        assert read_phone(typed, country) == stored
    else:
        with pytest.raises(Refusal, match="Which country"):
            read_phone(typed, country)


@pytest.mark.parametrize("mark", "\u200e\u200b\u2060\ufeff\u00ad\ufe0f\u3164")
def test_an_email_loses_its_invisible_marks(mark):
    assert read_email(f"{mark}mei@example。com {mark}") == "mei@example.com"
