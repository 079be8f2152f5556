import numpy as np
import pytest

from spacy_gtt.decoding.binding import Binding
from spacy_gtt.decoding.constraints import clarity_bonus
from spacy_gtt.settings import Decoding

from .samples import make_extractor


@pytest.fixture
def choose(encoder):
    """Write some fillers, with None between events, and pick among equally likely words."""
    extractor = make_extractor(encoder)

    def pick(text, written, role, rivals, **settings):
        [pieces] = extractor.tokenizer.split([text], extractor.recipe.reading)

        def span(word):
            return pieces.covering(text.index(word), text.index(word) + len(word))

        binding = Binding(pieces, Decoding(**settings))
        for item in written:
            binding.add(item[0], span(item[1])) if item else binding.begin_event()
        logits = binding.weigh(role, np.zeros(len(pieces)))
        return max(rivals, key=lambda word: logits[span(word)[0]])

    return pick


@pytest.mark.parametrize("mark", [".", ";", ", and", "\n"])
def test_a_filler_in_the_same_clause_beats_a_closer_one_in_another(choose, mark):
    text = f"Ann paid 1200{mark} Bob paid 80"
    assert choose(text, [("buyer", "Bob")], "price", ["1200", "80"]) == "80"
    assert choose(text, [("buyer", "Bob")], "price", ["1200", "80"], nearness=0) == "1200"


def test_a_new_event_avoids_earlier_fillers_only_in_their_own_role(choose):
    text, first = "Ann sold it to Bob", [("buyer", "Bob"), None]
    assert choose(text, first, "buyer", ["Bob", "Ann"]) == "Ann"
    assert choose(text, first, "seller", ["Bob", "Ann"]) == "Bob"


def test_an_event_avoids_one_filler_for_two_roles(choose):
    assert choose("Ann sold it to Bob", [("buyer", "Bob")], "seller", ["Bob", "Ann"]) == "Ann"


def test_a_clear_start_speaks_for_its_role_and_a_vague_one_against():
    clear, vague = np.array([5.0, 0, 0, -np.inf]), np.zeros(10)
    assert clarity_bonus(clear, Decoding()) > 0 > clarity_bonus(vague, Decoding())
    assert clarity_bonus(clear, Decoding(clarity=0)) == 0
