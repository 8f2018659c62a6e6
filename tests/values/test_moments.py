import pytest

from kgfusion.values.moments import scan_moment


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("1984-06-23", "1984-06-23"),
        ("Saturday, June 23rd, 1984", "1984-06-23"),
        ("the 23rd of June 1984", "1984-06-23"),
        ("23. Juni 1984", "1984-06-23"),
        ("23-Jun-84", "1984-06-23"),
        ("23/6/1984", "1984-06-23"),
        ("19840623", "1984-06-23"),
        ("1984年6月23日", "1984-06-23"),
        ("1984년 6월 23일", "1984-06-23"),
        ("23 июня 1984 г.", "1984-06-23"),
        ("23 czerwca 1984", "1984-06-23"),
        ("23 Haziran 1984", "1984-06-23"),
        ("Samstag, 23. Juni 1984", "1984-06-23"),
        ("1984. június 23.", "1984-06-23"),
        ("23. 6. 1984", "1984-06-23"),
        ("1 févr. 1984", "1984-02-01"),
        ("1 set 1984", "1984-09-01"),
        ("Sat Jun 23 17:05:09 UTC 1984", "1984-06-23 17:05:09+0"),
        ("June 1984", "1984-06"),
        ("c. 1984", "1984"),
        ("Feb 29", "--02-29"),
        ("1984-06-23T17:05:09.250Z", "1984-06-23 17:05:09+0"),
        ("1984-06-23T17:05:00+05:30", "1984-06-23 17:05+5.5"),
        ("6/23/84 5:05 PM (-04:00)", "1984-06-23 17:05-4"),
        ("5:05pJun 23", "--06-23 17:05"),
        ("5:05 Apr 23", "--04-23 05:05"),
        ("5:05 PMJun 23", "--06-23 17:05"),
        ("6/23 5:05 p.m. (estimated)", "--06-23 17:05"),
        ("12:10 am", "00:10"),
        ("12:00 noon", "12:00"),
        ("5pm EDT", "17:00-4"),
    ],
)
def test_spellings(text: str, key: str) -> None:
    scan = scan_moment(text)
    assert scan is not None
    assert (scan.moment.key, scan.left) == (key, "")


@pytest.mark.parametrize(
    "text",
    ["1984-02-30", "25:10", "-0012-11-29", "-1200-11-29", "Room 12:30b", "1984-1990", "May", "6/23", "1 set"],
)
def test_what_is_not_a_moment(text: str) -> None:
    scan = scan_moment(text)
    assert scan is None or scan.left


def test_the_source_settles_day_and_month() -> None:
    scans = [scan_moment("03/04/2020", order) for order in (False, True)]
    assert [scan.moment.key for scan in scans if scan] == ["2020-03-04", "2020-04-03"]
