"""Matching and refinement, with the real encoder."""

import random
from itertools import product

import numpy as np
import pytest

from kgfusion.builders.ontologies.model import Correspondence, Predicate
from kgfusion.errors import InvalidRequestError, LlmError
from kgfusion.ontology_matching import candidates, cross_encoder, pipeline, terms
from kgfusion.ontology_matching.arrays import unit
from kgfusion.ontology_matching.cache import Cache
from kgfusion.ontology_matching.jobs import Inputs, Matcher, Matching, Refiner, Refining, Scope
from kgfusion.ontology_matching.workspace import Workspace
from tests.llm.scripted import scripted
from tests.ontology_matching.samples import encoder, matches, uploaded, workspace

PAIRS = "subject_id,object_id\n"
TYPED = "subject_id,object_id,predicate_id\n"


@pytest.fixture
def match(tmp_path):
    def match(inputs=None, **options):
        space = workspace(tmp_path, **inputs or {})
        return pipeline.match(Matching(space.inputs, **options), space)

    return match


@pytest.fixture
def refine(tmp_path):
    def refine(pairs, **inputs):
        space = workspace(tmp_path, **inputs)
        return pipeline.refine(Refining(space.inputs, uploaded(tmp_path, "pairs.csv", PAIRS + pairs)), space)

    return refine


def test_each_concept_gets_its_closest_match_typed_and_a_stranger_none(match):
    outcome = match(runners_up=2)
    assert outcome.scope is Scope.CLOSEST
    assert matches(outcome) == {
        ("cook", "C"): "EXACT",
        ("pastry", "C"): "BROAD",
        ("grill", "C"): "BROAD",
        ("doctor", "P"): "EXACT",
        ("heart", "P"): "BROAD",
        ("driver", "B"): "NARROW",
        ("teacher", "T"): "BROAD",
    }
    basalt = outcome.suggestions[0]
    assert (basalt.subject.label, basalt.matches, len(basalt.runners_up)) == ("basalt", [], 2)


def test_ontologies_of_the_same_things_get_equivalents_only(match):
    source = "id,label\na,heart\nb,spinal cord grey matter\nc,rib 3\nd,tail\ne,left lung\nf,kidneys\n"
    target = (
        "id,label\nA,Heart\nB,Gray Matter of the Spinal Cord\nC,Third Rib\nR,Fourth Rib\nF,Kidney\nL,Liver\n"
    )
    outcome = match({"source": source, "target": target})
    assert outcome.scope is Scope.EQUIVALENT
    assert matches(outcome) == dict.fromkeys(zip("abcf", "ABCF", strict=True), "EXACT")


@pytest.mark.parametrize("names", [("किताब", "कातिब"), ("C++", "C"), ("C#", "C")])
def test_vowel_signs_and_symbols_tell_names_apart(names):
    assert terms.key(names[0]) != terms.key(names[1])


@pytest.mark.parametrize("scope", Scope)
def test_a_bare_code_matches_only_itself(match, tmp_path, scope):
    def classes(name, *codes):
        text = "".join(f"<urn:{name}:{code}> a <http://www.w3.org/2002/07/owl#Class> .\n" for code in codes)
        return uploaded(tmp_path, f"{name}.ttl", text)

    sides = {"source": classes("a", "C00003", "GO_0007"), "target": classes("b", "X_0000003", "GO_0007")}
    assert matches(match(sides, scope=scope)) == {("GO_0007", "GO_0007"): "EXACT"}


def test_a_mapping_is_turned_round_between_tables_with_the_same_codes(tmp_path):
    table = "id,label\n1,cat\n2,pet\n"
    known = TYPED + "urn:kgfusion:target:1,urn:kgfusion:source:2,broadMatch\n"
    assert workspace(tmp_path, table, table, known=known).known == {(1, 0): Predicate.NARROW}


def test_a_short_crosswalk_is_read_from_left_to_right(tmp_path):
    known = "our_id,their_id,type\ncook,C,broad\ncook,T,broad\n"
    assert set(workspace(tmp_path, known=known).known.values()) == {Predicate.BROAD}


def test_two_tables_of_one_name_share_no_iri(tmp_path):
    files = [uploaded(tmp_path, "t.csv", f"id,label\n1,{label}\n") for label in ("cat", "saw")]
    space = Workspace(Inputs(*files), Cache(tmp_path), encoder(), lambda *_: None)
    iris = [side.concepts[0].iri for side in (space.source, space.target)]
    assert iris == ["urn:kgfusion:t:1", "urn:kgfusion:target-t:1"]


@pytest.mark.parametrize("scope", Scope)
def test_one_concept_on_each_side_is_enough(match, scope):
    assert matches(match({"source": "id,label\na,cat\n", "target": "id,label\nb,Cats\n"}, scope=scope)) == {
        ("a", "b"): "EXACT"
    }


def test_an_update_matches_what_is_new_or_listed_and_scores_only_that(match, tmp_path):
    inputs = {
        "known": TYPED + "cook,C,exactMatch\nx,C,exactMatch\n",
        "reference": PAIRS + "grill,C\nheart,T\n",
    }
    update = match(inputs)
    assert ("cook", "C") not in matches(update)
    assert "left out 1 of 2 pairs" in update.notes[0]
    listed = match(inputs, only=uploaded(tmp_path, "only.txt", "grill\npastry cook\n"), keep_known=True)
    assert set(matches(listed)) == {("cook", "C"), ("grill", "C"), ("pastry", "C")}
    assert listed.evaluation == pytest.approx((0.5, 1, 2 / 3))


def test_decisions_rerank_from_the_cache(match):
    match()
    stages = set()
    decisions = (Correspondence("driver", "B", negated=True), Correspondence("heart", "T", Predicate.BROAD))
    found = matches(
        match({"decisions": decisions, "progress": lambda stage, _: stages.add(stage.split()[0])})
    )
    assert [pair for pair in found if pair[0] in ("driver", "heart")] == [("driver", "V")]
    assert not stages & {"reading", "embedding", "finding"}


def test_a_known_mapping_teaches_what_the_words_do_not_say(match):
    """Jobs are filed by their trade, although their names and the targets' stress the place."""
    places = ["harbour", "airport", "hospital", "school", "farm", "mine", "hotel", "prison", "museum", "zoo"]
    trades = ["cook", "guard", "cleaner", "manager", "driver", "clerk", "nurse", "painter", "tailor", "buyer"]
    jobs = list(product(("senior", "junior", "trainee"), places, trades))
    source = "id,label\n" + "".join(f"j{n},{' '.join(job)}\n" for n, job in enumerate(jobs))
    target = "id,label\n" + "".join(f"{t},{p} staff or {t}\n" for p, t in zip(places, trades, strict=False))
    new = set(random.Random(0).sample(range(len(jobs)), 40))
    known, reference = (
        PAIRS + "".join(f"j{n},{job[2]}\n" for n, job in enumerate(jobs) if (n in new) == is_new)
        for is_new in (False, True)
    )
    inputs = {"source": source, "target": target, "reference": reference, "known": known}
    assert match(inputs, matcher=Matcher.EMBEDDING).evaluation.f1 < 0.8
    assert match(inputs).evaluation.f1 > 0.9


def test_a_match_that_inverts_the_hierarchy_is_dropped(match):
    source = "id,label,parent\na,animal,\nd,dog,a\nc,cat,\n"
    target = "id,label,parent\nD,dog,\nA,animal,D\nC,cat,\n"
    outcome = match({"source": source, "target": target, "known": TYPED + "a,A,exactMatch\n"})
    assert set(matches(outcome)) == {("c", "C")}
    assert "contradict the hierarchies: 1" in outcome.notes[0]


@pytest.mark.parametrize("refiner", [Refiner.CLASSIFIER, Refiner.STROMA])
@pytest.mark.parametrize(
    ("source", "target", "wanted"),
    [
        ("Kitchen Chairs,", "Chairs,", "BROAD"),
        ("Chairs,", "Armchairs,", "NARROW"),
        ("Tea,", "Coffee & Tea,", "BROAD"),
        ("Tea and Coffee,", "Coffee & Tea,", "EXACT"),
        ("Gouda,Cheese\nx,Cheese,", "Cheeses,", "BROAD"),
    ],
)
def test_pairs_are_typed_with_no_known_mapping(refine, refiner, source, target, wanted):
    source, target = (f"id,label,parent\na,{rows}\n" for rows in (source, target))
    assert matches(refine("a,a\n", source=source, target=target, refiner=refiner)) == {("a", "a"): wanted}


def test_many_subjects_of_one_object_are_narrower_than_it(refine):
    source, target = "id,label\na,Gouda\nb,Brie\nc,Feta\n", "id,label\nx,Dairy\n"
    assert set(matches(refine("a,x\nb,x\nc,x\n", source=source, target=target)).values()) == {"BROAD"}


def test_a_thesaurus_types_what_the_names_cannot(refine):
    source, target = "id,label\na,sofa\nb,fish\nc,young oaks\n", "id,label\na,settee\nb,trout\nc,tree\n"
    thesaurus = "label,synonyms,parent\nsofa,settee,\nfish,,\ntrout,,fish\ntree,,\noak,,tree\n"
    outcome = refine("a,a\nb,b\nc,c\n", source=source, target=target, thesaurus=thesaurus)
    assert list(matches(outcome).values()) == ["EXACT", "NARROW", "BROAD"]


def test_a_known_mapping_teaches_its_own_convention_for_types(refine):
    """Here `general x` is exactly `x`, which the compound strategy alone would call narrower."""
    things = [
        f"{a} {b}" for a, b in product(("red", "old", "big", "wet", "hot", "new"), "abcdefghijklmnopqrst")
    ]
    kinds = [("general ", "exactMatch"), ("very small ", "broadMatch")] * 60
    source = "id,label\n" + "".join(f"s{n},{kinds[n][0]}{thing}\n" for n, thing in enumerate(things))
    target = "id,label\n" + "".join(f"t{n},{thing}\n" for n, thing in enumerate(things))
    rows = [f"s{n},t{n},{kind}\n" for n, (_, kind) in enumerate(kinds)]
    inputs = {"source": source, "target": target, "reference": TYPED + "".join(rows)}
    pairs = "".join(f"s{n},t{n}\n" for n in range(10))
    assert refine(pairs, **inputs).evaluation.f1 < 0.5
    assert refine(pairs, **inputs, known=TYPED + "".join(rows[10:])).evaluation.f1 == 1


def test_a_long_crosswalk_shows_which_side_is_the_broader(tmp_path):
    source = "id,label\n" + "".join(f"s{n},cook {n}\n" for n in range(20))
    known = "SOC Code,ESCO Id,Type of Match\n" + "".join(f"C,s{n},broadMatch\n" for n in range(20))
    space = workspace(tmp_path, source, known=known)
    assert list(space.known.values()) == [Predicate.BROAD] * 20
    assert "from its second side to its first" in space.notes[-1]


def test_a_mapping_the_other_way_round_is_turned(tmp_path):
    known = TYPED + "C,pastry,narrowMatch\nC,grill,narrowMatch\n"
    assert list(workspace(tmp_path, known=known).known.values()) == [Predicate.BROAD] * 2


def test_a_mapping_of_other_ontologies_is_refused(tmp_path):
    with pytest.raises(InvalidRequestError, match="none of its pairs"):
        workspace(tmp_path, known=PAIRS + "x,y\n")


def test_the_llm_picks_one_or_none_and_an_unusable_reply_leaves_the_ranker(match, monkeypatch):
    def reply(request):
        question, options = request.data["question"], request.data["options"]
        if "grill cook" in question:
            return "no idea"
        wanted = [int(n) for n, option in options.items() if option.startswith("Teachers")]
        return {"choice": wanted[0] if "basalt" in question else 0}

    with scripted(monkeypatch, reply):
        outcome = match(llm_picks=True)
    assert set(matches(outcome)) == {("basalt", "T"), ("grill", "C")}
    assert "unusable: 1" in outcome.notes[0]


def test_the_llm_types_pairs_from_examples(refine, monkeypatch):
    with scripted(monkeypatch, {"relation": "narrowMatch"}) as server:
        outcome = refine("grill,C\n", known=TYPED + "heart,P,broadMatch\n", refiner=Refiner.LLM)
    assert matches(outcome) == {("grill", "C"): "NARROW"}
    assert '"object": "Physicians"' in str([each["content"] for each in server.requests[0].body["messages"]])


def test_a_method_that_needs_an_llm_says_how_to_set_one(match):
    with pytest.raises(LlmError, match="KGFUSION_LLM_URL"):
        match(llm_picks=True)


def test_matching_by_embedding_takes_the_nearest(match):
    found = matches(match(matcher=Matcher.EMBEDDING))
    assert ("doctor", "P") in found
    assert "basalt" not in dict(found.keys())


def test_the_cross_encoders_learn_and_are_trained_once(match, refine, monkeypatch):
    monkeypatch.setattr(cross_encoder, "EPOCHS", 12)
    monkeypatch.setattr(cross_encoder, "LEARNING_RATE", 3e-4)
    assert ("doctor", "P") in matches(match(matcher=Matcher.MATCH_BERT))
    assert matches(refine("pastry,C\n", refiner=Refiner.TASER)) == {("pastry", "C"): "BROAD"}
    stages = []
    refine("grill,C\n", refiner=Refiner.TASER, progress=lambda stage, _: stages.append(stage))
    assert "classifying" in stages
    assert "training" not in stages


def test_the_inverted_index_finds_near_vectors():
    random = np.random.default_rng(0)
    vectors = unit(random.normal(size=(2 * candidates.FLAT_INDEX_ROWS, 16)))
    rows, found = candidates.nearest(unit(vectors[:100] + random.normal(0, 0.02, (100, 16))), vectors, 1)
    assert rows.tolist() == found.tolist() == list(range(100))
