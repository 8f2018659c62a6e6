from itertools import combinations

import pytest

from kgfusion.fusion import em
from kgfusion.fusion.knowledge import ANY_RELATION, Knowledge
from kgfusion.query.view import SUSPECTED_COPYING
from tests.fusion.planted import accuracy, planted
from tests.query.stores import Store, table, word


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("accuracies", "copiers", "camp", "floor"),
    [
        ([0.95, 0.95, 0.5], [], [], 0.93),
        ([0.9] * 5, [], [], 0.98),
        ([0.9] * 5 + [0.5], [5], [5, 6], 0.98),
        ([0.85] * 3 + [0.5], [3] * 3, [3, 4, 5, 6], 0.93),
    ],
    ids=[
        "two good against one sloppy",
        "all honest",
        "five good against two copiers",
        "copiers in the majority",
    ],
)
def test_copiers_and_only_they_are_found_and_outvoted(accuracies, copiers, camp, floor, seed):
    items = planted(accuracies, copiers, seed=seed)
    knowledge = em.fit(items, Knowledge())
    shares = knowledge.copying[ANY_RELATION]
    suspected = {
        (a, b) for a in shares for b, share in shares[a].items() if a < b and share >= SUSPECTED_COPYING
    }
    assert suspected == set(combinations(camp, 2))
    assert accuracy(items, knowledge) >= floor


def test_copying_is_shown_for_sources_and_in_the_evidence(tmp_path):
    rows = [
        (
            f"s{report.source}",
            word(number),
            "city",
            word(int.from_bytes(item.values[report.values[0]].encode()) % 99991),
        )
        for number, item in enumerate(planted([0.9] * 3 + [0.5], [3], count=100))
        for report in item.reports
    ]
    with Store(tmp_path) as store:
        store.add({"claims.csv": table("source,entity,attribute,value", rows)})
        copying = {name: list(source.copying) for name, source in store.sources().items() if source.copying}
        result = store.ask(word(0), "city")
    assert copying == {"s3": ["s4"], "s4": ["s3"]}
    votes = {
        claim.source: claim.independence for a in result.answers + result.rejected for claim in a.evidence
    }
    assert votes["s3"] < 0.6 < votes["s0"]
