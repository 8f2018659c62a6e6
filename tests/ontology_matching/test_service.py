"""The commands and calls, over real sockets and with the job in its own process."""

import subprocess

import grpc
import pytest

from kgfusion.builders.limits import ONTOLOGY_CONCEPTS
from kgfusion.client import ServiceError
from kgfusion.v1 import ontologies_pb2 as pb
from tests.ontology_matching.samples import COARSE, FINE


@pytest.fixture(autouse=True)
def _in_a_folder_with_two_taxonomies(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write("fine.csv", FINE)
    write("coarse.csv", COARSE)


def test_match_and_refine_work_where_there_is_no_store(kgfusion, write, tmp_path):
    write("reference.csv", "subject_id,object_id,predicate_id\ncook,C,exactMatch\ngrill,C,broadMatch\n")
    files = "fine.csv", "coarse.csv", "--reference", "reference.csv"
    matched = kgfusion("match-ontology", *files, "-o", "m.tsv")
    assert (matched.code, matched.err) == (0, "")
    assert "no match for 1 concept" in matched.out
    assert "precision 0.286, recall 1.000" in matched.out
    refined = kgfusion("refine", *files, "m.tsv", "-o", "m.ttl")
    assert "F1 1.000" in refined.out
    assert (
        "<urn:kgfusion:fine:grill> skos:broadMatch <urn:kgfusion:coarse:C>"
        in (tmp_path / "m.ttl").read_text()
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fine.csv", "coarse.csv", "-o", "m.docx"], "must end in"),
        (["fine.csv", "coarse.csv", "--known", "m.tsv", "-o", "m.tsv"], "overwritten"),
        (["fine.csv", "coarse.csv", "-o", "nowhere/m.tsv"], "does not exist"),
        (["fine.csv", "absent.owl", "-o", "m.tsv"], "absent.owl: No such file"),
        (["fine.csv", "cut.ttl", "-o", "m.tsv"], "cut.ttl: line 1: not valid Turtle"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(kgfusion, write, tmp_path, arguments, cause):
    write("cut.ttl", "<urn:a> <urn:b>")
    ran = kgfusion("match-ontology", *arguments)
    assert ran.code
    assert cause in ran.err
    assert not (tmp_path / "m.tsv").exists()


def test_a_review_sees_the_concepts_and_decides(client):
    inputs = client.ontology_inputs("fine.csv", "coarse.csv")
    inputs.decisions.add(subject="urn:kgfusion:fine:driver", object="urn:kgfusion:coarse:B", rejected=True)
    result = client.match_ontologies(inputs, runners_up=2)
    by_label = {each.subject.label: each for each in result.suggestions}
    heart = by_label["heart doctor"]
    assert (heart.subject.parents, heart.subject.synonyms) == (["medical doctor"], ["cardiologist"])
    assert heart.matches[0].object.definition == "Diagnose and treat diseases."
    assert heart.matches[0].confidence > heart.runners_up[0].confidence
    driver = by_label["driver"]
    assert "Bus Drivers" not in [each.object.label for each in (*driver.matches, *driver.runners_up)]
    assert b"\tNot\t" in client.write_ontology_mapping([*result.mapping(), *inputs.decisions])


def test_the_limit_on_concepts_reaches_jobs_and_written_mappings(client, monkeypatch):
    monkeypatch.setattr(ONTOLOGY_CONCEPTS, "value", 2)
    monkeypatch.setenv(ONTOLOGY_CONCEPTS.variable, "2")
    named = r"2 concepts \(KGFUSION_MAX_ONTOLOGY_CONCEPTS\)"
    with pytest.raises(ServiceError, match=named):
        client.match_ontologies(client.ontology_inputs("fine.csv", "coarse.csv"))
    pairs = [pb.Correspondence(subject=f"urn:a:{n}", object="urn:b:1") for n in range(5)]
    with pytest.raises(ServiceError, match=named):
        client.write_ontology_mapping(pairs)


def test_a_label_is_never_written_as_a_formula(client):
    pair = pb.Correspondence(subject="urn:a:1", object="urn:b:1", subject_label="=1+1\n\t=2")
    assert b"\t'=1+1 =2\t" in client.write_ontology_mapping([pair])


def test_questions_are_answered_during_a_job_and_cancelling_kills_it(films, monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])

    def ask_then_cancel(_):
        assert films.ask("Harbor Lights", "director", learn=False).answers
        assert started[0].poll() is None
        raise KeyboardInterrupt

    inputs = films.ontology_inputs("fine.csv", "coarse.csv")
    with pytest.raises(KeyboardInterrupt):
        films.match_ontologies(inputs, matcher="match-bert", on_progress=ask_then_cancel)
    assert started[0].wait(60) < 0


def test_a_file_that_the_server_does_not_hold_must_be_sent_again(client):
    gone = pb.OntologyFile(filename="gone.ttl", sha256=bytes(32))
    with pytest.raises(ServiceError, match="Upload it again") as failure:
        client.match_ontologies(client.ontology_inputs(gone, gone))
    assert failure.value.code == grpc.StatusCode.NOT_FOUND
    with pytest.raises(ServiceError, match="A file is missing"):
        client.match_ontologies(pb.OntologyInputs())


def test_an_applied_mapping_joins_entities_relations_and_values(kgfusion, client, write):
    write("ours.csv", "id,label\nn,Nightjar Inn\nr,proprietor\nd,medical doctor\nh,heart doctor\n")
    write("theirs.csv", "id,label\nN,Old Mill Tavern\nR,badge\nP,Physicians\n")
    write("m.tsv", "subject_id\tpredicate_id\tobject_id\nn\t=\tN\nr\t=\tR\nd\t=\tP\nh\t<\tP\n")
    jobs = {"a": "medical doctor", "b": "Physicians", "c": "heart doctor"}
    for name, job in jobs.items():
        write(f"data/{name}.csv", f"name,job\nAda Quill,{job}\n")
    write("data/pubs.csv", "name,badge\nOld Mill Tavern,Ben Roe\n")
    client.add("data")

    def answers():
        job = client.ask("Ada Quill", "job", learn=False)
        owners = [each.value for each in client.ask("Nightjar Inn", "proprietor", learn=False).answers]
        return owners, len(job.answers) + len(job.rejected), max(each.veracity for each in job.answers)

    before = answers()
    server = "--server", client.address
    applied = kgfusion("apply-ontology-mapping", "ours.csv", "theirs.csv", "m.tsv", *server)
    assert applied.out == "applied m: 3 exact, 1 broad or narrow\n"
    after = answers()
    assert (before[:2], after[:2]) == (([], 3), (["Ben Roe"], 2))
    assert after[2] > before[2]
    assert kgfusion("ontology-mappings", *server).out == "m: 3 exact, 1 broad or narrow\n"
    assert "No ontology mapping" in kgfusion("ontology-mappings", "--remove", "m", *server).out
    assert answers()[:2] == before[:2]
