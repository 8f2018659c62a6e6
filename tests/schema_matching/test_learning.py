"""The parts that the matcher is made of."""

import networkx as nx
import numpy as np
import pytest

from kgfusion.builders.schemas import ddl
from kgfusion.builders.schemas.formats import read_schema
from kgfusion.encoding.encoder import DEFAULT_MODEL, load_encoder
from kgfusion.schema_matching import keys, learner
from kgfusion.schema_matching.cache import Cache
from kgfusion.schema_matching.context import Labels
from kgfusion.schema_matching.matcher import ALL_FEATURIZERS, Matcher, Settings
from kgfusion.schema_matching.pair_classifier import pretraining_samples
from kgfusion.schema_matching.wording import Speller
from tests.schema_matching.shop import SOURCE, TARGET


@pytest.fixture
def matcher(write, tmp_path):
    cache = Cache(load_encoder(DEFAULT_MODEL), tmp_path / "cache")
    target = read_schema(write("t.csv", TARGET), "t.csv")
    made = Matcher(ddl.read(SOURCE), target, cache, Settings(ALL_FEATURIZERS), lambda: None)
    made.train(learner.shipped_weights(), lambda: None)
    return made


@pytest.mark.parametrize(
    ("name", "description", "spelt"),
    [
        ("custAddr2", "", "customer address 2"),
        ("STARTDATE", "", "start date"),
        ("wrhse_cd", "Code of the warehouse", "warehouse code"),
        ("DELIVTIME", "When it was delivered", "delivered time"),
        ("discount", "", "discount"),
        ("risk_factors", "A fact or two", "risk factor"),
    ],
)
def test_names_are_spelt_out(name, description, spelt):
    schema = ddl.read(f"CREATE TABLE t ({name} int /* {description} */)")
    assert " ".join(Speller([schema]).spell(name, description)) == spelt


def test_the_penalty_for_a_new_entity_is_the_papers():
    graph = nx.path_graph(3)
    graph.add_node(3)
    assert keys.new_entity_penalty(graph, [0]) == pytest.approx(1 / (1 + np.log([1, 2, 3, 4])))
    assert keys.new_entity_penalty(graph, []).tolist() == [1, 1, 1, 1]


def test_the_learner_recovers_planted_weights():
    random = np.random.default_rng(0)
    features = random.normal(size=(2000, 5, 3)).astype(np.float32)
    planted = np.array([2, 0.5, 0])
    right = np.eye(5, dtype=bool)[(features @ planted + random.gumbel(size=(2000, 5))).argmax(1)]
    lists = learner.Lists(features, right, np.ones_like(right), np.ones(2000, np.float32))
    assert learner.fit(lists, np.ones(3, np.float32), 0.1) == pytest.approx(planted, abs=0.15)


def test_every_feature_has_a_shipped_weight_and_no_weight_is_left_over(matcher):
    weights = learner.shipped_weights()
    assert set(matcher.together(Labels.none(matcher.shape), weights).names) == weights.together.keys()


def test_pretraining_has_each_kind_of_sample_and_a_corrupted_copy(matcher):
    pairs, truths = pretraining_samples(matcher.target)
    right = [pair for pair, truth in zip(pairs, truths, strict=True) if truth]
    assert ("birth date: When the customer was born",) * 2 in right
    assert ("birth date", "When the customer was born") in right
    assert ("customer id: Who placed the order", "customer id: Identifies the customer") in right
    assert len(pairs) == 2 * len(right) == 2 * (16 + 16 + 2)


def test_the_pair_classifier_moves_towards_a_label(matcher):
    labels = Labels.none(matcher.shape)
    (before,) = matcher.classifier.features(labels.accepted, labels.rejected)
    worst = before.values[3].argmin()
    labels.accepted[3, worst] = True
    (after,) = matcher.classifier.features(labels.accepted, labels.rejected)
    assert after.values[3, worst] > before.values[3, worst]


def test_no_feature_of_a_column_sees_its_own_accepted_target(matcher):
    labels, weights = Labels.none(matcher.shape), learner.shipped_weights()
    labels.accepted[9, 14] = True
    before = matcher.together(labels, weights)
    labels.accepted[3, 9] = True
    for was, now in zip(before.features, matcher.together(labels, weights).features, strict=True):
        if was.name != "pair classifier":
            assert now.values[3] == pytest.approx(was.values[3], abs=1e-5), was.name
