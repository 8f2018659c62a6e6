import pytest

from kgfusion.client import Client, ServiceError
from kgfusion.v1 import verification_pb2 as pb

SUPPORTED, REFUTED, UNKNOWN = pb.VERDICT_SUPPORTED, pb.VERDICT_REFUTED, pb.VERDICT_UNKNOWN


@pytest.mark.parametrize(
    ("triple", "verdict", "ground"),
    [
        (("harbor lights", "directed by", "Okafor, M."), SUPPORTED, pb.GROUND_ACCEPTED),
        (("Harbor Lights", "director", "Tomas Eklund"), REFUTED, pb.GROUND_OUTVOTED),
        (("Harbor Lights", "director", "Bo Lund"), REFUTED, pb.GROUND_REPLACES),
        (("Harbor Lights", "runtime", "113"), REFUTED, pb.GROUND_REPLACES),
        (("Harbor Lights", "year", "4 May 1998"), UNKNOWN, pb.GROUND_NEAR),
        (("The Glass Orchard", "writer", "Bo Lund"), UNKNOWN, pb.GROUND_ADDS),
        (("Paper Kites", "runtime", "95"), UNKNOWN, pb.GROUND_UNSURE),
        (("Paper Kites", "runtime", "200"), REFUTED, pb.GROUND_REPLACES),
        (("Low Tide", "director", "Ida Berg"), SUPPORTED, pb.GROUND_ACCEPTED),
        (("Silent Moon", "director", "Ida Berg"), UNKNOWN, pb.GROUND_NO_ENTITY),
        (("Harbor Lights", "budget", "5"), UNKNOWN, pb.GROUND_NO_RELATION),
    ],
)
def test_a_triple_and_its_denial(
    films: Client, triple: tuple[str, str, str], verdict: int, ground: int
) -> None:
    [claim] = films.verify(triple).claims
    assert (claim.verdict, claim.ground) == (verdict, ground)
    denial = pb.StatedTriple(subject=triple[0], relation=triple[1], value=triple[2], negated=True)
    assert films.verify(denial).verdict == {SUPPORTED: REFUTED, REFUTED: SUPPORTED, UNKNOWN: UNKNOWN}[verdict]


def test_triples_about_one_name_are_about_one_entity(films: Client) -> None:
    assert (
        films.verify([("Low Tide", "year", "1971"), ("Low Tide", "director", "Ida Berg")]).verdict
        == SUPPORTED
    )
    assert (
        films.verify([("Low Tide", "year", "1971"), ("Low Tide", "director", "Omar Reyes")]).verdict
        == REFUTED
    )


def test_a_request_sets_how_sure_a_verdict_must_be(films: Client) -> None:
    triple = ("Harbor Lights", "director", "Tomas Eklund")
    [claim] = films.verify(triple, min_probability=0.9999).claims
    assert (claim.verdict, claim.ground, claim.correction) == (UNKNOWN, pb.GROUND_UNSURE, [])
    with pytest.raises(ServiceError, match=r"from 0\.5 to 1"):
        films.verify(triple, min_probability=0.2)


def test_a_users_correction_outranks_the_sources(own_films: Client) -> None:
    own_films.correct("Harbor Lights", "director", ["Bo Lund"])
    assert own_films.verify(("Harbor Lights", "director", "Bo Lund")).verdict == SUPPORTED
    assert own_films.verify(("Harbor Lights", "director", "Maren Okafor")).verdict == REFUTED


def test_a_stream_keeps_its_order_past_a_refused_statement(films: Client) -> None:
    statements = [
        "Winter Ferry is from 2011.",
        ("Winter Ferry", " ", "2011"),
        ("Winter Ferry", "year", "2012"),
    ]
    outcomes = list(films.verify_batch(statements * 10))
    assert [outcome.response.verdict for outcome in outcomes] == [SUPPORTED, 0, REFUTED] * 10
    assert outcomes[1].error.message == "the relation is empty"
