"""Replies of a chatbot about products, staff, drugs and cities."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from kgfusion.client import Client
from kgfusion.client.verification import table
from kgfusion.service.server import serve
from kgfusion.v1 import verification_pb2 as pb

LINES = Path(__file__).with_name("shop_replies.txt").read_text("utf-8").splitlines()
REPLIES = [line.replace("\\n", "\n").split(" ", 1) for line in LINES if not line.startswith("#")]


@pytest.fixture(scope="module")
def shop(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Client]:
    with (
        serve(tmp_path_factory.mktemp("shop"), "127.0.0.1:0") as address,
        Client(address, timeout=120) as client,
    ):
        assert not client.add(Path(__file__).with_name("shop")).refused
        yield client


@pytest.mark.parametrize(("verdict", "reply"), REPLIES)
def test_replies(shop: Client, verdict: str, reply: str) -> None:
    assert pb.Verdict.Name(shop.verify(reply).verdict) == f"VERDICT_{verdict}"


@pytest.mark.parametrize(
    ("text", "corrected"),
    [
        ("Zelvorin was approved before 1998.", "Zelvorin was approved in 1998."),
        ("Zelvorin was approved in the 1980s.", "Zelvorin was approved in 1998."),
        ("The Aero X2 costs more than $499.", "The Aero X2 costs $499.00."),
        ("Castelune has over 1 million inhabitants.", "Castelune has 48200 inhabitants."),
        ("The maximum dose of Zelvorin is 400 mcg.", "The maximum dose of Zelvorin is 400 mg."),
        (
            "| | Aero X2 | Brio Mini |\n|-|-|-|\n| Color | red | |",
            "| | Aero X2 | Brio Mini |\n|-|-|-|\n| Color | black | white |",
        ),
    ],
)
def test_the_corrected_copy_is_supported(shop: Client, text: str, corrected: str) -> None:
    assert shop.verify(text).corrected == corrected
    assert shop.verify(corrected).verdict == pb.VERDICT_SUPPORTED


@pytest.mark.parametrize(
    "layout",
    [
        "Our towns\r\n\r\ncity;mayor;population\r\nVellmark;{};254300\r\n"
        '"Castelune";Marie Dufort;48200\r\nTotal;;302500',
        "\ufeff```csv\ncity,mayor\n\nVellmark,{}\n```\n",
        'sep=;\ncity;note;mayor\nCastelune;"a\nb";Marie Dufort\nVellmark;"c\nd";{}\n',
        '```json\n[{{"city": "Vellmark", "mayor": "{}"}}]\n```',
    ],
)
def test_a_corrected_table_loses_nothing(shop: Client, layout: str) -> None:
    assert shop.verify(table(layout.format("Bo Lund"))).corrected == layout.format("Ingrid Solberg")
