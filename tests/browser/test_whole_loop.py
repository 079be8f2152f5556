"""From no labels to a better model, on real text: guess, correct in the page, and train."""

import json
from dataclasses import replace

from spacy_gtt.pipeline.files import write_documents
from spacy_gtt.settings import V2_ENCODER
from spacy_gtt.words import place_all

ROLES = "drug,adverse effect,patient,dosage,treated disease"


def test_correcting_ten_documents_raises_the_score(gtt, reviewer, hub, corpus, tmp_path):
    hub(V2_ENCODER)
    pool, new = corpus("phee-train")[:16], corpus("phee-dev")[:30]
    texts, gold, page = (tmp_path / name for name in ("texts.jsonl", "gold.jsonl", "page.html"))
    write_documents([replace(item, template={}) for item in pool], texts)
    write_documents(new, gold)

    def score(*model):
        assert gtt("extract", gold, *model, "--output", tmp_path / "found.jsonl").status == 0
        return json.loads(gtt("score", tmp_path / "found.jsonl", gold, "--json").out)["micro"]["f"]

    assert gtt("extract", texts, "--roles", ROLES, "--least-sure", 10, "--output", page).status == 0
    reviewer.open(page, "#order=least-sure")
    answers = {item.id: place_all(item)[0] for item in pool}
    for _ in range(10):
        reviewer.correct(answers[reviewer.current.locator("h2").text_content()])
    result = gtt("train", reviewer.download(), "--output", tmp_path / "model", "--epochs", 4)
    assert "Training on 10 documents" in result.out
    assert score("--model", tmp_path / "model") > score("--roles", ROLES)
