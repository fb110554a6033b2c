"""Fit the triage heads to labelled messages."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import log_softmax
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from stormplan.errors import BadInput
from stormplan_extractor.tagging.runtime import FORMAT, Model
from stormplan_extractor.tagging.scheme import Floats, Integers
from stormplan_extractor.training.corpora import LABELS, records
from stormplan_extractor.triage.features import BUCKETS, CONTEXT_BUCKETS, Seen, see
from stormplan_extractor.triage.triager import CATEGORIES, REQUEST

LICENCES = {
    "CrisisLex T26 and T6": "MIT",
    "HumAID and IDRISI": "CC BY 4.0",
    "Disaster Response Messages": "CC BY 4.0",
}
COMPONENTS = 256
FITS = {
    "informative": (0.8, 1.5),
    "urgent": (0.7, 3.0),
    "category": (0.3, 10.0),
    "places": (3.0, 0.3),
}
"""The length of the encoder's features beside the hashed ones, and the inverse L2 penalty."""
WEIGHTS = {"crisislex_t26": 1.0, "humaid": 1.0, "crisislex_t6_sandy": 0.3, "direct_needs": 0.3}
"""The public sets, and what a message of each counts for."""
FIRST_HAND = (
    "infrastructure_and_utility_damage",
    "missing_or_found_people",
    "displaced_people_and_evacuations",
)
OWN_WEIGHT = 4.0
"""Our written messages are few, and the only Chinese ones."""


class Message(NamedTuple):
    text: str
    source: str
    event: str
    informative: bool | None
    category: int | None
    urgent: bool | None
    places: list[str] | None = None


def messages(data: Path) -> list[Message]:
    """Return the public messages and our own, each text once."""
    folder = data / "feeds" / "messages"
    if not folder.is_dir():
        raise BadInput(f"{data}: has no feeds/messages; docs/triage.md lists the data")
    found = [_message(s, record) for s in WEIGHTS for record in records(folder / f"{s}.jsonl.gz")]
    labelled = [m for m in (*found, *written()) if m[3:] != (None,) * 4]
    return list({message.text: message for message in labelled}.values())


def written() -> Iterator[Message]:
    """Yield our own messages. A line starting with # names the category of those under it."""
    for path in sorted(LABELS.glob("messages-*.txt")):
        heading = ""
        for at, line in enumerate(path.read_text("utf-8").splitlines()):
            if line.startswith("# "):
                heading = line[2:]
                continue
            category = next((n for n, name in enumerate(CATEGORIES) if name == heading), None)
            urgent = category == REQUEST or line.startswith("!")
            yield Message(
                line.lstrip("!"),
                path.stem,
                f"fold {at % 4}",
                category is not None,
                category,
                urgent,
            )


def _message(source: str, record: dict[str, Any]) -> Message:
    label, informative = record["category"] or "", record["informative"]
    category = urgent = None
    if source == "humaid":
        category = CATEGORIES.index(label)
        urgent = category == REQUEST
        # Without these, "informative" would come to mean a news item with a link.
        informative = True if label in FIRST_HAND else None
    elif source == "direct_needs":
        urgent = "request" in label.split(";")
        category = REQUEST if urgent else None
        # Its "related" also holds for greetings and job seekers, which no officer needs.
        informative = True if urgent else informative and None
    elif informative is False or label == "sympathy_and_support":
        urgent = False
    return Message(
        record["text"], source, record["event"], informative, category, urgent, record["places"]
    )


def fit(labelled: Sequence[Message], seen: Sequence[Seen]) -> dict[str, Floats]:
    return _message_weights(labelled, seen) | _place_weights(labelled, seen)


def train(data: Path, model: Model, out: Path) -> None:
    labelled = messages(data)
    weights = fit(labelled, see_all(model, labelled))
    out.mkdir(parents=True, exist_ok=True)
    small = {name: weights[name].astype(np.float16) for name in ("terms", "rarity")}
    np.savez_compressed(out / "weights.npz", allow_pickle=False, **(weights | small))
    manifest = {
        "format": FORMAT,
        "version": hashlib.sha256(weights["pooled"].tobytes()).hexdigest()[:12],
        "encoder": model.manifest["encoder"],
        "licences": LICENCES,
        "data": hashlib.sha256(repr(labelled).encode()).hexdigest(),
        "command": "stormplan train triage --data DIR --out MODEL",
    }
    (out / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")


def see_all(model: Model, labelled: Sequence[Message]) -> list[Seen]:
    texts = [message.text for message in labelled]
    return [
        one for at in range(0, len(texts), 1000) for one in see(model.tagger, texts[at : at + 1000])
    ]


def _message_weights(labelled: Sequence[Message], seen: Sequence[Seen]) -> dict[str, Floats]:
    terms = _bags([one.terms for one in seen], BUCKETS)
    rarity = TfidfTransformer().fit(terms).idf_.astype(np.float32) ** 0.3
    terms = normalize(terms.multiply(rarity).tocsr())
    pooled = np.array([one.pooled for one in seen])
    weight = np.array([WEIGHTS.get(message.source, OWN_WEIGHT) for message in labelled])
    parts = []
    for name in ("informative", "urgent", "category"):
        own = [at for at, message in enumerate(labelled) if getattr(message, name) is not None]
        labels = [getattr(labelled[at], name) for at in own]
        # Rare categories count for more, or the commonest would take every doubtful message.
        counts = np.bincount(labels)
        balance = np.sqrt(counts.mean() / counts)[labels] if name == "category" else 1
        if name == "urgent":
            # Only our own messages show that danger to life is urgent when no one asks for help.
            balance = 1 + 4 * (weight[own] == OWN_WEIGHT)
        parts.append(_logistic(pooled[own], terms[own], labels, weight[own] * balance, *FITS[name]))
    dense, sparse, bias = (np.concatenate(part, -1) for part in zip(*parts, strict=True))
    return {"pooled": dense, "terms": sparse, "bias": bias, "rarity": rarity}


def _place_weights(labelled: Sequence[Message], seen: Sequence[Seen]) -> dict[str, Floats]:
    pairs = [(m, one) for m, one in zip(labelled, seen, strict=True) if m.places is not None]
    labels = []
    for message, one in pairs:
        spans = [
            s.span()
            for name in message.places or ()
            for s in re.finditer(re.escape(name), message.text)
        ]
        labels += [any(a <= start and end <= b for a, b in spans) for start, end in one.words]
    states = np.concatenate([one.states for _, one in pairs])
    contexts = np.concatenate([one.contexts for _, one in pairs])
    bags = _bags(list(contexts), CONTEXT_BUCKETS)
    dense, sparse, bias = _logistic(
        states, bags, labels, 1 + 0.5 * np.array(labels), *FITS["places"]
    )
    return {"states": dense[:, 0], "contexts": sparse[:, 0] + bias / contexts.shape[1]}


def _bags(rows: Sequence[Integers], width: int) -> Any:
    starts = np.cumsum([0, *map(len, rows)])
    return csr_matrix(
        (np.ones(starts[-1], np.float32), np.concatenate(rows), starts), (len(rows), width)
    )


def _logistic(
    dense: Floats, sparse: Any, labels: Sequence[int], weight: Any, scale: float, freedom: float
) -> tuple[Floats, Floats, Floats]:
    """Fit on the dense features' main components beside the sparse ones; return both's weights."""
    pca = PCA(COMPONENTS, svd_solver="covariance_eigh").fit(dense)
    # Half-way whitening: small components count, but their noise is not blown up.
    spread = pca.explained_variance_**0.25
    basis = pca.components_.T / spread * scale / np.linalg.norm(spread)
    main = ((dense - pca.mean_) @ basis).astype(np.float32)
    main = np.hstack([main, np.ones((len(main), 1), np.float32)])
    used = np.flatnonzero(sparse.getnnz(0) > 1)
    bags, wanted = (
        sparse[:, used].astype(np.float32),
        np.eye(max(labels) + 1)[np.array(labels, int)],
    )

    # scikit-learn would have to store the dense part as sparse, and be ten times slower.
    def loss(flat: Floats) -> tuple[float, Floats]:
        w = flat.reshape(-1, wanted.shape[1]).astype(np.float32)
        odds = log_softmax(main @ w[: COMPONENTS + 1] + bags @ w[COMPONENTS + 1 :], 1)
        errors = ((np.exp(odds) - wanted) * weight[:, None]).astype(np.float32)
        slope = np.vstack([main.T @ errors, bags.T @ errors]).ravel() + flat / freedom
        return flat @ flat / (2 * freedom) - weight @ (odds * wanted).sum(1), slope

    start = np.zeros((COMPONENTS + 1 + len(used)) * wanted.shape[1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 2e-5, "maxcor": 6})
    w = best.x.reshape(-1, wanted.shape[1])
    w = w[:, 1:] - w[:, :1] if wanted.shape[1] == 2 else w
    own = basis @ w[:COMPONENTS]
    words = np.zeros((sparse.shape[1], w.shape[1]), np.float32)
    words[used] = w[COMPONENTS + 1 :]
    return own.astype(np.float32), words, (w[COMPONENTS] - pca.mean_ @ own).astype(np.float32)
