import random
import re
import unicodedata

import pytest

from spacy_gtt.characters import fold, fold_with_offsets
from spacy_gtt.templates import Mention
from spacy_gtt.words import boundaries, entity_words, find_all, is_boundary, place, place_loosely


def contains(one, other):
    return f" {' '.join(entity_words(other))} " in f" {' '.join(entity_words(one))} "


def random_texts(alphabet):
    generator = random.Random(0)
    return ["".join(generator.choices(alphabet, k=generator.randrange(12))) for _ in range(300)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("$1.5 million", "$5 million"),
        ("1.5 million", "5 million"),
        ("$5 million", "€5 million"),
        ("1,000 people", "1"),
        ("-5 degrees", "5 degrees"),
        ("C++", "C#"),
        ("C++", "C"),
        ("राम", "रीमा"),
    ],
)
def test_distinct_entities_do_not_contain_each_other(one, other):
    assert not contains(one, other) and not contains(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("the FMLN's front", "FMLN"),
        ("u.s. embassy", "U.S. embassy."),
        ("$1.5 million", "1.5 million"),
        ("an AK-47", "47"),
        ("Cafe\u0301 Nord\u00adbank", "Café Nordbank"),
        ("北京大学", "北京"),
    ],
)
def test_a_repeat_is_contained(one, other):
    assert contains(one, other)


def test_ascii_words_are_runs_of_letters_and_digits():
    for text in random_texts("aB1 ._-'\n$"):
        inside = {match.start() for match in re.finditer(r"(?<=[^\W_])[^\W_]", text)}
        assert boundaries(text).tolist() == [i not in inside for i in range(len(text) + 1)]


@pytest.mark.parametrize(
    ("text", "offsets"),
    [
        ("राम ने", [0, 3, 4, 6]),
        ("e\u0301a b", [0, 3, 4, 5]),
        ("a\u00adb c\u200e", [0, 3, 4, 5, 6]),
        ("北京a", [0, 1, 2, 3]),
    ],
)
def test_marks_and_invisible_characters_stay_in_their_word(text, offsets):
    assert [i for i in range(len(text) + 1) if is_boundary(text, i)] == offsets


def test_folded_characters_know_where_they_came_from():
    for text in random_texts("aß É\u0301\u0323\u00ad\u200b\n\u2019한ﬁ\u0130ᾳ"):
        folded, offsets = fold_with_offsets(text)
        assert folded == fold(text) and len(offsets) == len(folded)
        for character, offset in zip(folded, offsets, strict=True):
            assert unicodedata.combining(character) or character in (fold(text[offset]) or " ")


@pytest.mark.parametrize(
    ("text", "string", "found"),
    [
        ("bus us US", "US", (7, 9)),
        ("a Red\n boat", "red boat", (2, 11)),
        ("रामायण राम ने", "राम", (7, 10)),
        ("Cafe\u0301 Mu\u0308ller bought", "Café Müller", (0, 13)),
        ("the Café", "Cafe\u0301", (4, 8)),
        ("Nord\u00adbank bought", "Nordbank", (0, 9)),
        ("Bob\u200b Ltd bought", "Bob Ltd", (0, 8)),
        ("by O\u2019Neil Ltd", "O'Neil Ltd", (3, 13)),
        ("Große Straße 5", "STRASSE", (6, 12)),
        ("我在北京工作", "北京", (2, 4)),
        ("서울에서", "서울", (0, 2)),
        ("1.5 or 5.", "5", (7, 8)),
        ("May 13,2020", "2020", (7, 11)),
        ("paid in $ only", "$", (8, 9)),
    ],
)
def test_a_mention_is_placed_in_the_original_text(text, string, found):
    assert place(text, Mention(string, score=0.5)) == Mention(text[slice(*found)], *found, 0.5)


@pytest.mark.parametrize(
    ("text", "string"),
    [
        ("On 13 May 2020", "0"),
        ("On 13 May 2020", "3"),
        ("$1.5 million", "5 million"),
        ("1,000 people", "1"),
        ("at 10:30", "30"),
        ("Annual", "Ann"),
        ("रामायण", "राम"),
        ("Cafe\u0301", "Cafe"),
        ("Nord\u00adbank", "bank"),
        ("서울", "서우"),
        ("a", "\u00ad"),
        ("", "a"),
    ],
)
def test_a_mention_is_not_found_inside_a_word_or_a_number(text, string):
    assert find_all(text, string) == []
    assert place(text, Mention(string)) is None
    assert place_loosely(text, Mention(string)) is None


def test_a_part_of_a_word_can_be_allowed_as_a_last_resort():
    assert place("boats", Mention("boat"), whole_words=False) == Mention("boat", 0, 4)
    assert place("boats, boat", Mention("boat"), whole_words=False) == Mention("boat", 7, 11)


@pytest.mark.parametrize(
    ("string", "shown"),
    [
        ("u . s . embassy", "U.S. Embassy"),
        ("the US embassy", "U.S. Embassy"),
        ("people ' s army", "people's army"),
        ("head of army", "head of the army"),
    ],
)
def test_loose_placing_forgives_punctuation_and_articles(string, shown):
    text = "A U.S. Embassy guard, the people's army and the head of the army."
    assert place_loosely(text, Mention(string)).text == shown
