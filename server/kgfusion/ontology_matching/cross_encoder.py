"""The paper's fine-tuned transformers: Match-BERT for matching, and TaSeR for refinement.

Both read two names together and classify the pair. They start from MiniLM in place of BERT-base, which has
eight times the work in each step, and they run on a GPU if there is one.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from kgfusion.builders.ontologies.model import Predicate
from kgfusion.errors import InvalidRequestError, ModelError
from kgfusion.ontology_matching.arrays import Floats, Progress
from kgfusion.ontology_matching.cache import Cache
from kgfusion.ontology_matching.candidates import nearest
from kgfusion.ontology_matching.profiles import Profile
from kgfusion.ontology_matching.refinement import TYPES
from kgfusion.ontology_matching.similarities import Comparison, Pair
from kgfusion.ontology_matching.terms import readable

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"

EXAMPLES_PER_KIND = 800
"""Of each kind that one ontology gives. With a known mapping of thousands, a CPU then trains in minutes."""

MAX_KNOWN = 4000
HARD_NEGATIVES = 2
"""For each known pair: the wrong candidates that rank highest."""

NEIGHBOURS = 8
"""The concepts of its own ontology nearest to a concept, among which its hard negative is found."""

EPOCHS, BATCH, LEARNING_RATE, MAX_TOKENS = 2, 32, 1e-4, 48
"""The paper's four epochs at 1e-5 suit a larger model and a GPU."""

Example = tuple[str, str, int]
T = TypeVar("T")


def match_bert_examples(
    comparison: Comparison, known: Collection[Pair], ranked: Mapping[int, Iterable[int]]
) -> list[Example]:
    """Is-a links, synonyms and known pairs, against look-alikes. `ranked` gives each subject's candidates."""
    examples: list[Example] = []
    for side in (comparison.source, comparison.target):
        links, synonyms = _links(side), _synonyms(side)
        examples += [(_label(side, child), _label(side, parent), 1) for child, parent in links]
        examples += [(name, _label(side, concept), 1) for concept, name in synonyms]
        heads = [*((child, _label(side, child)) for child, _ in links), *synonyms]
        examples += [(name, _label(side, other), 0) for name, other in _lookalikes(side, heads)]
    for s, t in _some(sorted(known), MAX_KNOWN):
        wrong = [other for other in ranked.get(s, ()) if (s, other) not in known][:HARD_NEGATIVES]
        examples += [(*texts(comparison, (s, other)), int(other == t)) for other in (t, *wrong)]
    return examples


def taser_examples(comparison: Comparison, known: Mapping[Pair, Predicate]) -> list[Example]:
    exact, broad, narrow = range(len(TYPES))
    examples: list[Example] = []
    for side in (comparison.source, comparison.target):
        for child, parent in _links(side):
            a, b = _label(side, child), _label(side, parent)
            examples += [(a, b, broad), (b, a, narrow)]
        named = _synonyms(side) or [(child, _label(side, child)) for child, _ in _links(side)]
        examples += [(_label(side, concept), name, exact) for concept, name in named]
    typed = sorted(pair for pair, predicate in known.items() if predicate in TYPES)
    return examples + [
        (*texts(comparison, pair), TYPES.index(known[pair])) for pair in _some(typed, MAX_KNOWN)
    ]


def texts(comparison: Comparison, pair: Pair) -> tuple[str, str]:
    return _label(comparison.source, pair[0]), _label(comparison.target, pair[1])


def classify(
    examples: Sequence[Example],
    classes: int,
    asked: Sequence[tuple[str, str]],
    cache: Cache,
    progress: Progress,
) -> Floats:
    """The probability of each class for each pair asked, by a model trained on the examples."""
    if len({kind for *_, kind in examples}) < classes:
        raise InvalidRequestError(
            "These ontologies have too little hierarchy and too few synonyms to train a cross-encoder on. "
            "Give a known mapping, or use the default method."
        )
    import torch

    name = os.environ.get("KGFUSION_CROSS_ENCODER") or DEFAULT_MODEL
    torch.manual_seed(0)
    tokenizer, model = _load(name, classes)
    model.to("cuda" if torch.cuda.is_available() else "cpu")

    def logits(batch: Sequence[tuple[str, str] | Example]) -> Any:
        firsts, seconds = [each[0] for each in batch], [each[1] for each in batch]
        tokens = tokenizer(
            firsts, seconds, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        )
        return model(**tokens.to(model.device)).logits

    key = ("cross-encoder", name, EPOCHS, LEARNING_RATE, list(examples))
    trained = cache.get(key, lambda: _train(model, logits, examples, progress))
    model.load_state_dict({part: torch.tensor(weights) for part, weights in trained.items()})
    model.eval()
    result = np.empty((len(asked), classes), np.float32)
    batches = _batches(asked)
    with torch.inference_mode():
        for done, rows in enumerate(batches):
            progress("classifying", done / len(batches))
            result[rows] = logits([asked[row] for row in rows]).softmax(dim=1).cpu().numpy()
    return result


def _load(name: str, classes: int) -> tuple[Any, Any]:
    import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    for cached in (True, False):
        try:
            return (
                transformers.AutoTokenizer.from_pretrained(name, local_files_only=cached),
                transformers.AutoModelForSequenceClassification.from_pretrained(
                    name, num_labels=classes, ignore_mismatched_sizes=True, local_files_only=cached
                ),
            )
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
    raise ModelError(
        f"The model '{name}' could not be loaded: {cause}\nKGFUSION_CROSS_ENCODER names another."
    )


def _train(
    model: Any, logits: Callable[[Sequence[Example]], Any], examples: Sequence[Example], progress: Progress
) -> dict[str, Floats]:
    import torch

    random = np.random.default_rng(0)
    shuffled = [examples[row] for row in random.permutation(len(examples))]
    batches = _batches(shuffled)
    steps = [batches[n] for _ in range(EPOCHS) for n in random.permutation(len(batches))]
    model.get_input_embeddings().requires_grad_(False)  # Half of the weights, and few of them are seen.
    optimizer = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, len(steps))
    model.train()
    for done, rows in enumerate(steps):
        progress("training", done / len(steps))
        batch = [shuffled[row] for row in rows]
        wanted = torch.tensor([kind for *_, kind in batch], device=model.device)
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(logits(batch), wanted).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
    return {name: weights.float().cpu().numpy() for name, weights in model.state_dict().items()}


def _batches(pairs: Sequence[tuple[str, str] | Example]) -> list[list[int]]:
    """Pairs of like length go together, so that little work goes into padding."""
    rows = sorted(range(len(pairs)), key=lambda row: f"{pairs[row][0]} {pairs[row][1]}".count(" "))
    return [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]


def _label(side: Profile, concept: int) -> str:
    return readable(side.concepts[concept].label)


def _some(items: Sequence[T], most: int = EXAMPLES_PER_KIND) -> list[T]:
    return [items[n] for n in np.random.default_rng(0).permutation(len(items))[:most]]


def _links(side: Profile) -> list[tuple[int, int]]:
    return _some([link for link in side.hierarchy.links() if _label(side, link[0]) != _label(side, link[1])])


def _synonyms(side: Profile) -> list[tuple[int, str]]:
    found = _some([(concept, name) for concept, each in enumerate(side.concepts) for name in each.synonyms])
    return [(concept, readable(name)) for concept, name in found]


def _lookalikes(side: Profile, heads: Sequence[tuple[int, str]]) -> Iterator[tuple[str, int]]:
    """For each concept and name, the nearest other concept that is neither above nor below it."""
    if not heads:
        return
    rows, others = nearest(side.meanings[[concept for concept, _ in heads]], side.meanings, NEIGHBOURS)
    done = set()
    for row, other in zip(rows.tolist(), others.tolist(), strict=True):
        concept, name = heads[row]
        in_line = other in side.hierarchy.ancestors(concept) or concept in side.hierarchy.ancestors(other)
        if row not in done and other != concept and not in_line:
            done.add(row)
            yield name, other
