import pickle
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_gtt import InputWarning
from spacy_gtt.model.augmentation import Sampling, draw_epoch, join, swap_entities
from spacy_gtt.model.encoders import load_encoder
from spacy_gtt.pieces.cues import make_cues
from spacy_gtt.pieces.groups import split_schema
from spacy_gtt.pieces.targets import make_lesson
from spacy_gtt.pieces.windows import batch_by_slots, read_sources
from spacy_gtt.schema import Schema
from spacy_gtt.settings import Learning, Reading

from .samples import DOCUMENTS, EVENT_DOCUMENTS, strings


@pytest.fixture(scope="module")
def tokenizer(encoder):
    return load_encoder(encoder)[0]


def read(tokenizer, text, reading, documents=DOCUMENTS):
    cues = make_cues(tokenizer, Schema.of(documents), reading)
    return read_sources(tokenizer(text, reading), cues, reading)


def test_a_literal_sep_is_ordinary_text(tokenizer):
    for copy in (tokenizer, pickle.loads(pickle.dumps(tokenizer))):
        assert tokenizer.sep_id not in copy("a [SEP] b").ids


def test_mentions_start_and_end_on_word_boundaries(tokenizer):
    pieces = tokenizer("dollars, 北京")
    assert pieces.can_start.tolist() == [True, False, True, True, True]
    assert pieces.can_end.tolist() == [False, True, True, True, True]


def test_a_combining_accent_stays_with_its_word(tokenizer):
    assert tokenizer("Jose\u0301").ends[-1] == 5


@given(st.integers(0, 400), st.integers(8, 48), st.integers(0, 4), st.integers(1, 4))
def test_every_piece_can_start_in_exactly_one_source(tokenizer, n, window, overlap, most):
    text = " ".join("abcdefg"[i % 7] for i in range(n))
    sources = read(tokenizer, text, Reading(window, overlap, most))
    starts = [i for s in sources for i in s.pieces.starts[s.pieces.can_start].tolist()]
    assert starts == list(range(0, 2 * n, 2))
    for source in sources:
        assert source.token_ids[source.piece_slots].tolist() == source.pieces.ids.tolist()
        assert source.positions.max() < window
        assert len(source.window_sizes) <= most


def test_cutting_a_text_off_warns(tokenizer):
    with pytest.warns(InputWarning, match="cut off after 8"):
        [source] = read(tokenizer, "a " * 30, Reading(10, 0, truncate=True))
    assert len(source.pieces) == 8


def test_a_huge_source_gets_its_own_batch():
    assert list(batch_by_slots([900, 10, 10, 10], 100)) == [slice(0, 1), slice(1, 4)]


def spell(tokenizer, document, reading, learning):
    """Write a lesson's steps as (token, right answers)."""
    [source] = read(tokenizer, document.text, reading, [document] if document.events else DOCUMENTS)
    lesson = make_lesson(source, document, reading, learning, Random(0))
    pieces = source.pieces
    words = [document.text[a:b] for a, b in zip(pieces.starts, pieces.ends, strict=True)]
    names = dict(zip(source.piece_slots.tolist(), words, strict=True))
    names |= {0: "[CLS]", source.sep_slots[0, 0]: "[SEP]", -1: "Buyer?", -2: "Item?", -3: "Price?"}
    names |= {~cue: f"{name}!" for name, cue in source.cues.types.items()}
    names |= {
        ~cue: f"{value}?" for own in source.cues.values.values() for value, cue in own.items()
    }
    return [
        (names[token.pointer], [[*words, "[SEP]"][i] for i in np.flatnonzero(right)])
        for token, right in zip(lesson.tokens, lesson.right, strict=True)
    ]


def test_the_papers_target(tokenizer):
    reading = Reading(cues=False, whole_words=False)
    steps = spell(tokenizer, DOCUMENTS[0], reading, Learning(any_mention=False, n_targets=1))
    sequence = ["[CLS]", "Acme", "Corp", "[SEP]", "red", "boat", "[SEP]", "ten", "s", "[SEP]"]
    assert steps == [(token, [sequence[i + 1]]) for i, token in enumerate(sequence[:-1])]


def test_with_cues_any_occurrence_of_any_mention_is_right(tokenizer):
    assert spell(tokenizer, DOCUMENTS[0], Reading(), Learning(n_targets=1))[:5] == [
        ("Buyer?", ["Acme", "Acme"]),
        ("Acme", ["Acme", "Corp"]),
        ("Acme", []),
        ("Buyer?", ["[SEP]"]),
        ("Item?", ["red"]),
    ]


def test_an_emitted_entity_is_no_longer_right(tokenizer):
    steps = spell(tokenizer, DOCUMENTS[1], Reading(), Learning(n_targets=1))
    asked = [answers for token, answers in steps if token == "Item?"]
    assert asked == [["farm", "mill"], ["mill"], ["[SEP]"]]


def test_any_waiting_event_is_right_until_the_answers_part(tokenizer):
    steps = spell(tokenizer, EVENT_DOCUMENTS[0], Reading(), Learning(n_targets=1))
    buyers, items = ([a for token, a in steps if token == cue] for cue in ("Buyer?", "Item?"))
    assert buyers[0] == ["Acme", "Bob"]
    assert sorted([items[0], items[2]]) == [["boat"], ["farm"]]
    assert len(buyers[2]) == 1


def test_the_schema_stands_before_the_text_of_every_window(tokenizer):
    [source] = read(tokenizer, "a b " * 30, Reading(48, 4, prefix=True), EVENT_DOCUMENTS[:1])
    prefix = tokenizer.ids("sale ; mood : glad ; mood : quiet ; buyer ; item ; price")
    windows = np.split(source.token_ids, np.cumsum(source.window_sizes)[:-1])
    assert len(windows) == 3
    assert all(
        w[: len(prefix) + 2].tolist() == [tokenizer.cls_id, *prefix, tokenizer.sep_id]
        for w in windows
    )
    assert [source.token_ids[i] for i in source.cues.positions] == [w[0] for w in source.cues.words]


@given(st.lists(st.sets(st.integers(0, 59), min_size=1), max_size=12))
def test_groups_are_small_and_together_ask_everything(types):
    events = {f"t{i}": [f"r{role}" for role in sorted(own)] for i, own in enumerate(types)}
    schema = Schema.parse(events=events) if events else Schema.parse([f"r{i}" for i in range(60)])
    groups = split_schema(schema)
    assert {role for group in groups for role in group.roles} == set(schema.roles)
    asked = {(name, role) for group in groups for name, own in group.events.items() for role in own}
    assert asked == {(name, role) for name, own in events.items() for role in own}
    assert all(len(own) <= 10 for g in groups for own in g.events.values() or [g.roles])


def test_swapping_renames_nested_mentions_too():
    draws = [swap_entities(DOCUMENTS[3], {"Buyer": ["Ann Lee"]}, Random(i)) for i in range(9)]
    swapped = next(draw for draw in draws if draw != DOCUMENTS[3])
    assert swapped.text == "Ann Lee paid nine euros for the Ann Lee statue."
    assert strings(swapped.template)["Item"] == ["Ann Lee statue"]


def test_joining_moves_offsets():
    joined = join(DOCUMENTS[1], "Unrelated.", before=True)
    [[mention]] = joined.template["Buyer"]
    assert joined.text[mention.start : mention.end] == "Zeta"


def test_an_epoch_has_every_filled_document_and_a_share_of_the_empty():
    documents = [DOCUMENTS[0]] * 5 + [DOCUMENTS[2]] * 8
    epoch = draw_epoch(documents, Sampling(empty_share=0.5, join_share=0.25), Random(0))
    assert sum(item.has_entities for item in epoch) == 5
    assert (len(epoch), sum(item.text.count("quiet") for item in epoch)) == (8, 4)
