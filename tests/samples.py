"""A tiny encoder with random weights, and a few documents to learn."""

import json
import random
import string
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizer

from spacy_gtt.formats.records import parse_template
from spacy_gtt.model.learner import Learner
from spacy_gtt.model.optimizer import Adam
from spacy_gtt.model.starting import from_encoder
from spacy_gtt.schema import Schema
from spacy_gtt.settings import V2, ModelConfig, overlay
from spacy_gtt.templates import Document, Event
from spacy_gtt.words import place_all

ROOT = Path(__file__).parent.parent
ROLES = ["Buyer", "Item", "Price"]
RECORDS = [
    {
        "id": "a",
        "text": "Acme Corp bought a red boat for ten dollars. Acme was glad.",
        "template": {
            "Buyer": [["Acme Corp", "Acme"]],
            "Item": ["red boat"],
            "Price": ["ten dollars"],
        },
    },
    {
        "id": "b",
        "text": "A farm and a mill went to Zeta today.",
        "template": {"Buyer": ["Zeta"], "Item": ["farm", "mill"], "Price": []},
    },
    {"id": "c", "text": "It was a quiet day.", "template": {"Buyer": [], "Item": [], "Price": []}},
    {
        "id": "d",
        "text": "Bob paid nine euros for the Bob statue.",
        "template": {"Buyer": ["Bob"], "Item": ["Bob statue"], "Price": ["nine euros"]},
    },
]
TEXTS = [record["text"] for record in RECORDS]
DOCUMENTS = [
    place_all(Document(item["id"], item["text"], parse_template(item["template"])))[0]
    for item in RECORDS
]


def event_document(id, text, *events, **cats):
    """Make a placed document of events, each given as its type, its roles and its choices."""
    own = [Event(parse_template(roles), type, cats=dict(*rest)) for type, roles, *rest in events]
    return place_all(Document(id, text, cats=cats).with_events(own, ROLES))[0]


EVENT_DOCUMENTS = [
    event_document(
        "two",
        "Acme bought a boat for ten. Bob paid nine for a farm.",
        ("sale", {"Buyer": ["Acme"], "Item": ["boat"], "Price": ["ten"]}, {"Mood": "glad"}),
        ("sale", {"Buyer": ["Bob"], "Item": ["farm"], "Price": ["nine"]}, {"Mood": "quiet"}),
    ),
    event_document(
        "shared",
        "A mill went to Bob, and Bob bought a statue.",
        ("gift", {"Buyer": ["Bob"], "Item": ["mill"]}, {"Mood": "glad"}),
        ("sale", {"Buyer": ["Bob"], "Item": ["statue"]}, {}),
    ),
    event_document("none", "It was a quiet day."),
]
_WORDS = """acme corp bought red boat for ten dollar was glad farm and mill went to today it quiet
day bob paid nine euro the statue buyer item price sale gift mood"""
WINDOW = 48
READING = {"window": WINDOW, "overlap": 12}


def save_tiny_encoder(folder):
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_WORDS.split(), *letters]
    pieces += [*string.punctuation, *(f"##{letter}" for letter in letters)]
    vocab = {piece: i for i, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocab, do_lower_case=True).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=48,
        intermediate_size=96,
        num_hidden_layers=2,
        num_attention_heads=4,
        max_position_embeddings=WINDOW,
        initializer_range=0.1,
    )
    BertModel(config).save_pretrained(folder)


def make_extractor(encoder, reading=None, learning=None, decoding=None, v2=False):
    given = {
        "reading": READING | (reading or {}),
        "learning": learning or {},
        "decoding": decoding or {},
    }
    extractor = from_encoder(ModelConfig(encoder, overlay(V2 if v2 else {}, given)), TEXTS)
    extractor.set_schema(Schema.of(EVENT_DOCUMENTS if v2 else DOCUMENTS))
    return extractor


def sources_of(extractor, text):
    return extractor.read([text], [extractor.schema])[0]


def plain(texts):
    return [Document(str(number), text) for number, text in enumerate(texts)]


def learn_by_heart(extractor, documents, precision="float32", steps=120):
    random.seed(0)
    torch.manual_seed(0)
    learner = Learner(extractor, precision)
    # At a constant rate the loss keeps jumping, and rounding decides where it ends.
    for step in range(steps):
        learner.backward(documents, 0.0)
        learner.step(Adam(0.003 * (1 - step / steps)))
    return extractor


def events_of(document):
    """Reduce events to their types, their filled roles' strings and their choices."""
    return [
        (
            event.type,
            {r: found for r, found in strings(event.template).items() if found},
            event.cats,
        )
        for event in document.events
    ]


def filler_config(encoder, **settings):
    return {"precision": "float32", "model": {"encoder": encoder, "reading": READING}, **settings}


def tiny_config(encoder, steps, name="small"):
    """Shrink one of the project's configs to the tiny encoder."""
    from spacy.util import load_config

    overrides = {
        "components.gtt_template_filler.precision": "float32",
        "components.gtt_template_filler.model.encoder": encoder,
        "components.gtt_template_filler.model.reading.window": WINDOW,
        "components.gtt_template_filler.model.reading.overlap": 12,
        "components.gtt_template_filler.model.decoding.max_entities": 3,
        "training.max_steps": steps,
        "training.eval_frequency": max(steps // 2, 1),
        "training.optimizer.learn_rate.initial_rate": 0.003,
        "training.optimizer.learn_rate.warmup_steps": 1,
        "training.optimizer.learn_rate.total_steps": steps,
    }
    return load_config(ROOT / "configs" / f"{name}.cfg", overrides=overrides)


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def strings(template):
    """Reduce a template of mentions or of Spans to each entity's first string."""
    return {
        role: [(entity[0] if isinstance(entity, tuple) else entity).text for entity in entities]
        for role, entities in template.items()
    }
