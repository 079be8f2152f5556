import json
import os
import pickle
import shutil
import subprocess
import sys
from importlib.metadata import distribution

import pytest
import spacy
import torch
from spacy.tokens import Span
from spacy.training import Example
from thinc.api import SGD

from spacy_gtt import InputError, InputWarning, get_template, set_template
from spacy_gtt.pipeline.loading import ModelChoice, filler_of, open_pipeline
from spacy_gtt.pipeline.storage import read_document

from .conftest import examples_for
from .samples import ROLES, TEXTS, filler_config, strings

NAME = "gtt_template_filler"


def read_template(doc):
    return read_document(doc).template


def results(docs):
    return [strings(doc._.template) for doc in docs]


def test_it_learns_its_examples(nlp):
    scores = nlp.evaluate(examples_for(nlp))
    assert (scores["spans_gtt_f"], list(scores["spans_gtt_per_type"])) == (1, ROLES)
    doc = nlp(TEXTS[1])
    assert strings(doc._.template) == {"Buyer": ["Zeta"], "Item": ["farm", "mill"], "Price": []}
    assert all(0.5 < span._.gtt_score <= 1 for span in doc.spans["gtt"])


def test_pipe_equals_single_calls_and_workers(nlp):
    expected = results(map(nlp, TEXTS))
    assert results(nlp.pipe(TEXTS)) == expected
    assert results(nlp.pipe(TEXTS, n_process=2, batch_size=2)) == expected


def test_processing_twice_changes_nothing_and_leaves_ents_alone(nlp):
    doc = nlp(TEXTS[0])
    doc.ents = [Span(doc, 0, 1, "ORG")]
    expected = read_template(doc)
    assert read_template(nlp(doc)) == expected
    assert [(ent.text, ent.label_) for ent in doc.ents] == [("Acme", "ORG")]


@pytest.mark.parametrize("text", ["", " \n\t", "\x00\u200b"])
def test_blank_text_gives_empty_roles(nlp, text):
    assert nlp(text)._.template == {role: [] for role in ROLES}


@pytest.mark.parametrize(
    "odd", ["😀👩‍👩‍👧", "北京大学", "\x00\x07\r\n", "[SEP] [CLS]", "x" * 20_000]
)
def test_odd_text_keeps_offsets_exact(nlp, odd):
    nlp.get_pipe(NAME).sep_factor = 1e-9
    doc = nlp(f"{odd} {TEXTS[0]} {odd}")
    mentions = [m for found in read_template(doc).values() for [m] in found]
    assert mentions
    assert all(m.text == doc.text[m.start : m.end] == m.text.strip() for m in mentions)


def test_a_saved_pipeline_needs_no_encoder(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={f"components.{NAME}.model.encoder": "nowhere/gone"})
    loaded.to_disk(tmp_path)
    assert read_template(loaded(TEXTS[0])) == read_template(nlp(TEXTS[0]))


def test_bytes_and_pickle(nlp):
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (rebuilt, pickle.loads(pickle.dumps(nlp))):
        assert read_template(copy(TEXTS[0])) == read_template(nlp(TEXTS[0]))


def test_run_time_settings_can_be_changed_on_loading(trained):
    config = {f"components.{NAME}.sep_factor": 1e30, f"components.{NAME}.spans_key": "deal"}
    doc = spacy.load(trained, config=config)(TEXTS[0])
    assert (doc._.template, get_template(doc, "deal")) == (None, {role: [] for role in ROLES})


def test_damaged_and_newer_models_are_refused(trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "copy") / NAME
    description = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(description | {"format": 99}))
    with pytest.raises(InputError, match="Upgrade spacy-gtt"):
        spacy.load(folder.parent)
    (folder / "weights.safetensors").write_bytes(b"cut")
    with pytest.raises(InputError, match="damaged"):
        spacy.load(folder.parent)


def test_two_fillers_share_a_full_pipeline(trained, encoder):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "X", "pattern": "A farm"}])
    nlp.add_pipe("merge_entities")
    nlp.add_pipe(NAME, source=spacy.load(trained))
    second = nlp.add_pipe(NAME, "second", config=filler_config(encoder, spans_key="other"))
    gold = nlp.make_doc("a b")
    set_template(gold, {"Letter": [gold[0:1]]}, "other")
    second.initialize(lambda: [Example(nlp.make_doc("a b"), gold)])
    doc = nlp(TEXTS[1])
    assert strings(doc._.template)["Item"] == ["A farm", "mill"]
    assert list(get_template(doc, "other")) == ["Letter"]


def test_an_untrained_component_with_other_roles_or_encoder_raises(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME).add_label("Buyer")
    nlp.initialize()
    with pytest.raises(InputError, match="not trained"):
        nlp("text")
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME, config={"model": {"encoder": "google-bert/bert-base-cased"}})
    nlp.initialize()
    nlp.to_disk(tmp_path)
    with pytest.raises(InputError, match="not trained"):
        spacy.load(tmp_path)("text")


def test_roles_that_begin_alike_or_share_their_pieces_stay_apart(encoder):
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME, config=filler_config(encoder))
    gold = nlp.make_doc("a b c d")
    roles = ["Item price", "Item buyer", "买方", "卖方"]
    gold._.template = {role: [gold[i : i + 1]] for i, role in enumerate(roles)}
    examples = [Example(nlp.make_doc(gold.text), gold)]
    nlp.initialize(lambda: examples)
    for _ in range(100):
        nlp.update(examples)
    assert strings(nlp(gold.text)._.template) == strings(gold._.template)


def test_updating_with_an_unknown_role_or_no_annotation(nlp):
    gold = nlp.make_doc("a b")
    with pytest.warns(InputWarning, match="No example"):
        nlp.update([Example(gold, gold)])
    gold._.template = {"New": [gold[0:1]]}
    with pytest.raises(InputError, match="add_label"):
        nlp.update([Example(gold, gold)])
    assert [nlp.get_pipe(NAME).add_label("New") for _ in range(2)] == [1, 0]
    assert nlp.update([Example(gold, gold)])[NAME] > 0


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"precision": "half"}, "precision must be one of"),
        ({"roles": "buyer"}, "a list of names"),
        ({"roles": ["buyer", "buyer"]}, "stands twice"),
        ({"roles": [f"role {i}" for i in range(600)]}, "may have 500 roles"),
        ({"events": ["sale"]}, "maps each type to its roles"),
        ({"events": {"sale": []}}, "the event 'sale' a list of names"),
        ({"sep_factor": 0}, "sep_factor must be above 0"),
        ({"model": {"reading": {"overlap": 500}}}, "overlap must be 0 to 256"),
        ({"model": {"reading": {"stride": 5}}}, "no setting 'stride'"),
        ({"model": {"reading": {"window": "big"}}}, "type int"),
    ],
)
def test_bad_settings(config, message):
    with pytest.raises(InputError, match=message):
        spacy.blank("en").add_pipe(NAME, config=config)


def reloaded(nlp, way, folder, **overrides):
    overrides = {f"components.{NAME}.{name}": value for name, value in overrides.items()}
    if way == "pickle":
        return pickle.loads(pickle.dumps(nlp))
    if way == "bytes":
        return spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    nlp.to_disk(folder)
    return spacy.load(folder, config=overrides)


@pytest.mark.parametrize("way", ["disk", "bytes", "pickle"])
def test_what_was_set_on_a_component_is_saved(nlp, encoder, tmp_path, way):
    untrained = spacy.blank("en")
    untrained.add_pipe(NAME, config=filler_config(encoder, pretrained=None))
    for own, labels in ((nlp, (*ROLES, "Date")), (untrained, ("Date",))):
        filler = own.get_pipe(NAME)
        filler.add_label("Date")
        filler.sep_factor, filler.precision = 2.0, "bfloat16"
        copy = reloaded(reloaded(own, way, tmp_path), way, tmp_path).get_pipe(NAME)
        assert (copy.labels, copy.sep_factor, copy.precision) == (labels, 2.0, "bfloat16")


def test_a_setting_given_on_loading_beats_an_assigned_one(nlp, tmp_path):
    nlp.get_pipe(NAME).sep_factor = 2.0
    assert reloaded(nlp, "disk", tmp_path, sep_factor=3.0).get_pipe(NAME).sep_factor == 3.0


def test_a_command_keeps_the_saved_precision(trained):
    assert filler_of(open_pipeline(ModelChoice(str(trained), "cpu"))).precision == "float32"


def test_a_folder_is_preferred_to_a_package_of_its_name(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="neither a saved pipeline"):
        open_pipeline(ModelChoice("click", "cpu"))
    shutil.copytree(trained, "click")
    assert filler_of(open_pipeline(ModelChoice("click", "mps"))).labels == tuple(ROLES)


def test_a_role_added_to_a_fresh_component_joins_the_ready_models():
    filler = spacy.blank("en").add_pipe(NAME)
    assert [filler.add_label(role) for role in ("Date", "Date", "Victim")] == [1, 0, 0]
    assert filler.labels == ("PerpInd", "PerpOrg", "Target", "Victim", "Weapon", "Date")


def test_added_roles_alone_are_learnt_after_initializing(encoder):
    nlp = spacy.blank("en")
    filler = nlp.add_pipe(NAME, config=filler_config(encoder))
    for role in ROLES:
        filler.add_label(role)
    nlp.initialize()
    assert nlp.update(examples_for(nlp))[NAME] > 0
    assert filler.labels == tuple(ROLES)


def test_a_live_pipeline_does_not_depend_on_its_files(trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "copy")
    nlp, path = spacy.load(folder), folder / NAME / "weights.safetensors"
    expected = results(nlp.pipe(TEXTS))
    with path.open("r+b") as file:
        file.write(bytes(path.stat().st_size))
    assert results(nlp.pipe(TEXTS)) == expected


def test_one_bad_text_does_not_drop_its_batch(nlp):
    failed = []
    nlp.max_length = 2_000_000
    nlp.set_error_handler(lambda name, pipe, docs, error: failed.extend(docs))
    docs = list(nlp.pipe([*TEXTS[:2], "a " * 500_001, *TEXTS[2:]]))
    assert ([doc.text for doc in docs], [len(doc) for doc in failed]) == (TEXTS, [500_001])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs os.fork")
def test_a_plainly_forked_process_leaves_the_inherited_threads_alone(nlp):
    n_threads = torch.get_num_threads()
    torch.set_num_threads(2)
    expected = results(nlp.pipe(TEXTS))
    if not (child := os.fork()):
        os._exit(int(results(nlp.pipe(TEXTS)) != expected or torch.get_num_threads() != 1))
    torch.set_num_threads(n_threads)
    assert os.waitpid(child, 0)[1] == 0


def test_sgd_is_refused_and_not_taken_for_adam(nlp):
    with pytest.raises(InputError, match=r"Use Adam\.v1"):
        nlp.update(examples_for(nlp), sgd=SGD(0.01))


def test_every_entry_point_resolves():
    points = distribution("spacy-gtt").entry_points
    assert len(points) == 8
    assert all(callable(point.load()) for point in points)


def test_an_unrelated_program_imports_little_and_gets_no_extension():
    program = (
        "import sys, spacy; spacy.blank('en');"
        "print(*sorted(name for name in sys.modules if name.startswith('spacy_gtt.')));"
        "print(spacy.tokens.Doc.has_extension('template'))"
    )
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    light = ["errors", "pipeline", "pipeline.factory", "settings"]
    assert output.split() == [*(f"spacy_gtt.{name}" for name in light), "False"]
