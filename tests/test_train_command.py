"""What `spacy gtt train` does with users' data, folders and configs."""

import json
import shutil
from dataclasses import replace

import pytest
import safetensors.torch
import spacy
from safetensors import SafetensorError

from spacy_gtt.formats.options import Wanted
from spacy_gtt.metrics.ceaf import score_templates
from spacy_gtt.model.tuning import Tuning
from spacy_gtt.pipeline.files import read_annotated
from spacy_gtt.training import loop
from spacy_gtt.training.data import hold_out, make_folds, read_data
from spacy_gtt.training.run import Run, locked

from .samples import DOCUMENTS, RECORDS, ROLES, TEXTS, strings, tiny_config, write_lines
from .test_training import NAME, config_file, weights

pytestmark = pytest.mark.filterwarnings("ignore:A role reached")
SHEET = """id,text,kind,Buyer,Item,Mood
1,Acme bought a boat. A mill went to Bob.,sale,Acme,boat,glad
2,Acme bought a boat. A mill went to Bob.,gift,Bob,mill,quiet
3,Bob paid for a farm.,sale,Bob,farm,glad
"""


def many(count):
    return [replace(DOCUMENTS[i % 4], id=str(i), text=f"{TEXTS[i % 4]} {i}") for i in range(count)]


def test_little_data_is_all_learnt_and_gets_no_tuned_score(gtt, trained, gold_file, tmp_path):
    start = shutil.copytree(trained, tmp_path / "start")
    description = json.loads((start / NAME / "model.json").read_text())
    (start / NAME / "model.json").write_text(json.dumps(description | {"sep_factor": 0.7}))
    result = gtt("train", gold_file, "--output", tmp_path / "m", "--from", start, "--epochs", 1)
    assert "Training on 4 documents.\n" in result.out
    assert "micro" not in result.out and "--folds" in result.out
    assert "Fewer than 3 documents fill 'Price'" in result.err
    assert spacy.load(tmp_path / "m").get_pipe(NAME).owner.extractor.tuned.sep_factor == 0.7


def test_a_fifth_of_enough_data_is_held_out_and_never_learnt():
    learnt, held = hold_out(many(200), always=False)
    assert (len(held), sum(item.has_entities for item in held)) == (40, 30)
    assert sorted(item.id for item in learnt + held) == sorted(item.id for item in many(200))
    assert hold_out(many(190), always=False) == (many(190), [])


def test_each_text_is_scored_in_one_fold_that_did_not_learn_it():
    documents = many(20) + [replace(item, id=f"copy {item.id}") for item in many(3)]
    folds = make_folds(documents, 3)
    assert sorted(d.id for _, held in folds for d in held) == sorted(d.id for d in documents)
    assert not any({d.text for d in own} & {d.text for d in held} for own, held in folds)


def test_folds_give_a_score(gtt, trained, gold_file, tmp_path):
    arguments = ["train", gold_file, "--output", tmp_path / "m", "--from", trained, "--epochs", 1]
    assert "needs as many documents" in gtt(*arguments, "--folds", 4).err
    result = gtt(*arguments, "--folds", 2)
    micro = next(line.split() for line in result.out.splitlines() if line.startswith("micro"))
    assert (micro[1], micro[-1]) == ("100.00", "9")
    assert "neither trained nor tuned on it" in result.out


def test_corrections_replace_and_join_the_earlier_data(gold_file, tmp_path):
    corrected = RECORDS[1] | {"template": {"Buyer": ["Zeta"]}}
    new = {"id": "a", "text": "Bob went.", "template": {"Buyer": ["Bob"]}}
    later = write_lines(tmp_path / "later.jsonl", [corrected, new])
    with pytest.warns(UserWarning) as notices:
        documents = read_data([gold_file, later], Wanted())
    assert [item.id for item in documents] == ["a", "c", "d", "b", "2/a"]
    assert strings(documents[3].template) == {"Buyer": ["Zeta"], "Item": [], "Price": []}
    assert "replaces the earlier" in str(notices[0].message) and "--partial" in str(
        notices[1].message
    )


def test_files_with_different_roles_train_together(gtt, trained, gold_file, tmp_path):
    other = {"id": "e", "text": "It was today.", "template": {"Date": ["today"]}}
    files = gold_file, write_lines(tmp_path / "dates.jsonl", [other])
    gtt("train", *files, "--partial", "--output", tmp_path / "m", "--from", trained, "--epochs", 1)
    assert spacy.load(tmp_path / "m").get_pipe(NAME).labels == (*ROLES, "Date")
    kept = read_annotated(tmp_path / "m-training" / "train.jsonl", Wanted(partial=True))
    assert list(kept[-1].template) == ["Date"]


def test_events_and_choices_are_learnt_from_a_spreadsheet(gtt, trained_events, tmp_path):
    sheet, model = tmp_path / "deals.csv", tmp_path / "m"
    sheet.write_text(SHEET)
    columns = "--type-column", "kind", "--choice", "Mood"
    result = gtt(
        "train",
        sheet,
        *columns,
        "--output",
        model,
        "--from",
        trained_events,
        "--epochs",
        250,
        "--lang",
        "de",
    )
    assert result.status == 0 and "Mood: glad" in result.out
    nlp = spacy.load(model)
    events = nlp("Acme bought a boat. A mill went to Bob.")._.templates
    assert [(e.type, e["Buyer"][0].text, e["Item"][0].text, e.cats["Mood"]) for e in events] == [
        ("sale", "Acme", "boat", "glad"),
        ("gift", "Bob", "mill", "quiet"),
    ]
    assert (nlp.lang, nlp.get_pipe(NAME).owner.extractor.recipe.learning.low_rank) == ("de", 40)


def test_an_input_in_the_workspace_is_not_overwritten(gtt, encoder, tmp_path):
    (tmp_path / "deals-training").mkdir()
    data = write_lines(tmp_path / "deals-training" / "train.jsonl", RECORDS)
    before = data.read_text()
    result = gtt("train", data, "--output", tmp_path / "deals", "--encoder", encoder)
    assert (result.status, data.read_text()) == (1, before)
    assert "also an input" in result.err


def test_two_runs_cannot_share_an_output(gtt, encoder, gold_file, tmp_path):
    with locked(tmp_path / "m"):
        result = gtt("train", gold_file, "--output", tmp_path / "m", "--encoder", encoder)
    assert "Another run is training" in result.err


def test_the_current_folder_can_be_the_output(gtt, encoder, gold_file, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    assert gtt("train", gold_file, "--output", ".", "--encoder", encoder, "--epochs", 1).status == 0
    assert spacy.load(".").get_pipe(NAME).labels == tuple(ROLES)


@pytest.mark.parametrize("setting", ["extra", "fillers", "source"])
def test_the_fingerprint_follows_the_contents_of_other_inputs(encoder, tmp_path, setting):
    config, folder = tiny_config(encoder, 2), tmp_path / "folder"
    folder.mkdir()
    if setting == "source":
        config["initialize"]["components"][NAME]["source"] = str(folder)
    else:
        config["corpora"]["train"][setting] = str(folder / "file")
    fingerprints = []
    for content in ("one", "one", "other"):
        (folder / "file").write_text(content)
        fingerprints.append(Run(config, DOCUMENTS).fingerprint)
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]


def test_a_full_disk_gets_a_message(gtt, encoder, gold_file, tmp_path, monkeypatch):
    def fail(*_):
        raise SafetensorError("No space left on device (os error 28)")

    monkeypatch.setattr(safetensors.torch, "save_file", fail)
    result = gtt("train", gold_file, "--output", tmp_path / "m", "--encoder", encoder)
    assert (result.status, "Make room on the disk" in result.err) == (1, True)


def train_with(gtt, encoder, gold_file, tmp_path, changes):
    path = config_file(tmp_path, encoder, 8)
    config = spacy.util.load_config(path, overrides={"training.eval_frequency": 2})
    for section, values in changes.items():
        spacy.util.set_dot_to_object(config, section, values)
    config.to_disk(path)
    return gtt("train", gold_file, "--dev", gold_file, "--config", path, "--output", tmp_path / "m")


def test_the_best_weights_are_restored_and_patience_ends_the_run(
    gtt, encoder, gold_file, tmp_path, monkeypatch
):
    seen = []

    def peak_at_the_second(extractor, *_):
        seen.append(extractor.network.layers[0].expand.weight.detach().clone())
        predicted = DOCUMENTS[0 if len(seen) == 2 else 2].template
        return Tuning({0.25: score_templates([predicted], [DOCUMENTS[0].template])}, 0.25, [])

    monkeypatch.setattr(loop, "tune", peak_at_the_second)
    train_with(gtt, encoder, gold_file, tmp_path, {"training.patience": 2})
    saved = safetensors.torch.load(weights(tmp_path / "m"))["layers.0.expand.weight"]
    assert [saved.equal(weight) for weight in seen] == [False, True, False]


def test_the_logger_and_before_update_are_called(gtt, encoder, gold_file, tmp_path):
    steps = []
    spacy.registry.callbacks.register(
        "note_step", func=lambda: lambda _, info: steps.append(info["step"])
    )
    logger = {"@loggers": "spacy.ConsoleLogger.v2", "output_file": str(tmp_path / "log.jsonl")}
    changes = {"training.before_update": {"@callbacks": "note_step"}, "training.logger": logger}
    assert train_with(gtt, encoder, gold_file, tmp_path, changes).status == 0
    logged = [json.loads(line) for line in (tmp_path / "log.jsonl").read_text().splitlines()]
    assert (steps, [line["step"] for line in logged]) == ([*range(8)], [2, 4, 6, 8])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"corpora.dev.path": "elsewhere.jsonl"}, "would ignore [corpora.dev]"),
        ({"training.optimizer": {"@optimizers": "SGD.v1", "learn_rate": 0.1}}, "Use Adam.v1"),
        ({"training.optimizer": {"@optimizers": "Unknown.v1"}}, "config cannot be used"),
        ({"training.max_steps": "many"}, "config cannot be used"),
    ],
)
def test_what_a_config_cannot_have(gtt, encoder, gold_file, tmp_path, changes, message):
    result = train_with(gtt, encoder, gold_file, tmp_path, changes)
    assert (result.status, message in result.err) == (1, True)


@pytest.mark.parametrize("content", ["no section", "[nlp]\nlang = ${gone.away}", "[other]\na = 1"])
def test_a_malformed_config_gets_a_message(gtt, gold_file, tmp_path, content):
    (tmp_path / "bad.cfg").write_text(content)
    result = gtt("train", gold_file, "--config", tmp_path / "bad.cfg", "--output", tmp_path / "m")
    assert (result.status, "Error: " in result.err) == (1, True)
