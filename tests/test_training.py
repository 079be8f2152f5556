import subprocess
import sys
import time
from dataclasses import replace

import pytest
import spacy
from spacy.cli.debug_data import debug_data
from spacy.cli.evaluate import evaluate
from spacy.cli.package import package
from spacy.cli.train import train as spacy_train

from spacy_gtt.formats.records import parse_template
from spacy_gtt.pipeline.files import write_documents
from spacy_gtt.settings import V2, ModelConfig
from spacy_gtt.training.checkpoint import Checkpoint
from spacy_gtt.training.fitting import Start, fit_config

from .samples import DOCUMENTS, RECORDS, ROLES, ROOT, TEXTS, strings, tiny_config, write_lines

NAME = "gtt_template_filler"
pytestmark = pytest.mark.filterwarnings("ignore:A role reached", "ignore:A text was cut")


def config_file(tmp_path, encoder, steps, name="small"):
    config = tiny_config(encoder, steps, name)
    config["initialize"]["components"][NAME] = {}
    config["training"]["batcher"]["size"] = 2
    config.to_disk(tmp_path / "tiny.cfg")
    return tmp_path / "tiny.cfg"


def weights(folder):
    return (folder / NAME / "weights.safetensors").read_bytes()


@pytest.mark.slow
def test_a_killed_run_ends_exactly_like_an_unbroken_one(gtt, encoder, gold_file, tmp_path):
    config = config_file(tmp_path, encoder, 120)
    arguments = ["train", gold_file, "--dev", gold_file, "--config", config, "--output"]
    command = [sys.executable, "-m", "spacy", "gtt", *arguments, tmp_path / "killed"]
    workspace = tmp_path / "killed-training"

    def saved_step():
        files = list(workspace.glob("checkpoint-*"))
        return Checkpoint.load(files[0]).step if files else 0

    with subprocess.Popen(command) as process:
        while process.poll() is None and saved_step() < 2:
            time.sleep(0.02)
        process.kill()
    step = saved_step()
    assert 1 < step < 120 and not (tmp_path / "killed").exists()

    other = write_lines(tmp_path / "other.jsonl", RECORDS[:2])
    assert "unfinished run" in gtt("train", other, *arguments[2:], tmp_path / "killed").err
    assert f"Resuming after step {step}" in gtt(*arguments, tmp_path / "killed").out
    gtt(*arguments, tmp_path / "whole")
    assert weights(tmp_path / "killed") == weights(tmp_path / "whole")


def test_a_rerun_never_destroys_a_finished_model(gtt, encoder, gold_file, tmp_path):
    output = tmp_path / "model"
    arguments = ["train", gold_file, "--output", output, "--encoder", encoder, "--epochs"]
    assert gtt(*arguments, 20).status == 0
    before = weights(output)
    assert "already holds the result" in gtt(*arguments, 20).out
    changed = gtt(*arguments, 21)
    assert (changed.status, weights(output)) == (1, before)
    assert "Choose another --output" in changed.err


def test_train_reports_its_data_and_spacy_train_can_take_over(gtt, trained, tmp_path):
    lost = RECORDS[0] | {"id": "e", "template": {"Seller": ["Acme"], "Item": ["submarine"]}}
    data = write_lines(tmp_path / "data.jsonl", [*RECORDS, lost])
    output = tmp_path / "model"
    result = gtt("train", data, "--dev", data, "--output", output, "--from", trained, "--epochs", 1)
    assert "data.jsonl, line 5: Item 'submarine' is not in the text" in result.err
    assert "Buyer 3 3 4" in " ".join(result.out.split())
    assert "strict matching" in result.out
    nlp = spacy.load(output)
    assert nlp.get_pipe(NAME).labels == (*ROLES, "Seller")
    # Two steps teach nothing, so this comes from the earlier model.
    assert strings(nlp(TEXTS[1])._.template)["Item"] == ["farm", "mill"]
    optimizer = nlp.create_optimizer()
    optimizer.step_schedules()
    assert optimizer.learn_rate == pytest.approx(2e-4)
    spacy_train(output / "config.cfg", tmp_path / "again")
    assert spacy.load(tmp_path / "again" / "model-best").get_pipe(NAME).labels[-1] == "Seller"


def test_settings_follow_the_data(encoder):
    def model(documents):
        return fit_config(documents, Start.open(encoder, None), None)["components"][NAME]["model"]

    plain = model(DOCUMENTS)
    assert (plain["decoding"]["repeats"], plain["reading"]["max_mention_pieces"]) == (
        "contained",
        20,
    )
    template = parse_template({"Buyer": ["Acme", "Acme Corp"], "Item": ["b " * 24]})
    nested = model([replace(DOCUMENTS[0], template=template)])
    assert (nested["decoding"]["repeats"], nested["reading"]["max_mention_pieces"]) == ("equal", 30)


@pytest.mark.parametrize(("n_words", "n_steps"), [(20, 120), (125, 80), (400, 48)])
def test_a_few_short_texts_are_learnt_for_longer_than_long_ones(encoder, n_words, n_steps):
    start = replace(Start.open(encoder, None), recipe=ModelConfig(given=V2).recipe())
    documents = [replace(DOCUMENTS[0], text="a " * n_words)] * 16
    assert fit_config(documents, start, None)["training"]["max_steps"] == n_steps


@pytest.mark.parametrize("name", ["small", "base", "paper", "ready"])
def test_spacys_own_commands(encoder, tmp_path, capsys, monkeypatch, name):
    monkeypatch.chdir(ROOT)
    training = spacy.util.load_config(f"configs/{name}.cfg")["training"]
    assert training["optimizer"]["learn_rate"]["total_steps"] == training["max_steps"]
    data = tmp_path / "data.spacy"
    # `debug data` fails on fewer than 100 examples.
    write_documents([replace(DOCUMENTS[i % 4], id=str(i)) for i in range(140)], data)
    config = config_file(tmp_path, encoder, 2, name)
    paths = {"paths.train": str(data), "paths.dev": str(data)}
    debug_data(config, config_overrides=paths, silent=False, ignore_warnings=True)
    assert "Corpus is loadable" in capsys.readouterr().out
    spacy_train(config, tmp_path, overrides=paths)
    assert "spans_gtt_f" in spacy.load(tmp_path / "model-best").meta["performance"]


def test_spacy_evaluate_and_package(trained, tmp_path):
    write_documents(DOCUMENTS, tmp_path / "data.spacy")
    assert evaluate(str(trained), tmp_path / "data.spacy", spans_key="gtt")["spans_gtt_f"] == 1
    package(trained, tmp_path, name="deals", version="1.0.0", create_sdist=False)
    packaged = spacy.load(tmp_path / "en_deals-1.0.0" / "en_deals" / "en_deals-1.0.0")
    assert '"spacy-gtt>=' in (tmp_path / "en_deals-1.0.0" / "meta.json").read_text()
    assert strings(packaged(TEXTS[1])._.template)["Buyer"] == ["Zeta"]
