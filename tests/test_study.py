import shutil

import pytest

from spacy_gtt.formats.muc4 import read_splits
from spacy_gtt.pipeline.files import write_documents
from study import report, results, run, systems

from .samples import tiny_config

pytestmark = pytest.mark.filterwarnings("ignore::spacy_gtt.InputWarning")


@pytest.fixture
def project(muc4, encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(muc4 / "reference", "assets/muc4/reference")
    splits = read_splits(muc4 / "muc34.tar.gz")
    write_documents(splits["train"][:8], tmp_path / "corpus" / "train.spacy")
    write_documents(splits["dev"][:2], tmp_path / "corpus" / "dev.spacy")
    write_documents(splits["test"], tmp_path / "corpus" / "test.jsonl")
    for folder in ("configs", "docs"):
        (tmp_path / folder).mkdir()
    for name in ("small", "paper"):
        config = tiny_config(encoder, 1, name)
        config["components"]["gtt_template_filler"]["model"]["reading"]["truncate"] = True
        config.to_disk(f"configs/{name}.cfg")
    report.PAGE.write_text(f"Prose.\n\n{report.MARK}\n\nOld tables.\n")
    monkeypatch.setattr(systems, "DEFAULT_ENCODER", encoder)
    monkeypatch.setattr(systems, "SMALL_ENCODER", encoder)
    monkeypatch.setattr(systems, "PASSES_PER_EPOCH", 1)


@pytest.fixture
def study(project, encoder, monkeypatch, capsys):
    def study(*names, rates="1,2", passes="4", epochs="1"):
        options = ["--encoder", encoder, "--rates", rates, "--passes", passes, "--epochs", epochs]
        monkeypatch.setattr("sys.argv", ["run", *names, *options])
        run.main()
        return capsys.readouterr().out

    return study


def test_the_study_trains_what_is_missing_and_writes_its_tables(study, encoder):
    assert "Skipping" not in study("published", "gtt", "nst")
    assert "Skipping nst" in study("nst", "replication")
    nst = results.load("nst", encoder)
    assert list(nst.rates) == ["0.0002", "0.0004"]
    assert nst.added_parameters == 5 * 2 * (48 + 1)
    assert nst.hardware in {"CPU, float32", "CPU, bfloat16", "GPU, float32", "GPU, bfloat16"}
    assert len(results.load("replication").test) == 3

    report.main(encoder)
    page = report.PAGE.read_text()
    assert page.startswith("Prose.") and "Old tables" not in page
    assert "| the authors' predictions | 64.19 / 47.36 / 54.50 |" in page
    assert "Not run yet: `ready`, `spans`, `paper-recipe`, `five-seps`, `full-schedule`." in page
    assert page.count("\n| NST |") == 5
    assert report.PLOTS.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("dev_f", "kept"), [(1.0, True), (-1.0, False)])
def test_a_new_rate_replaces_a_result_only_if_it_leads_on_dev(study, encoder, dev_f, kept):
    earlier = results.Result("NST", encoder, {}, passes=4, rates={"0.0002": dev_f})
    earlier.save(results.path_of("nst", encoder))
    printed = study("nst", rates="1,0.5")
    assert "rate 0.0001" in printed and "rate 0.0002" not in printed
    result = results.load("nst", encoder)
    assert list(result.rates) == ["0.0001", "0.0002"]
    assert (result.test == earlier.test) == kept


def test_a_longer_run_replaces_a_shorter_one_and_not_the_reverse(study, encoder):
    shorter = results.Result("shorter", encoder, {}, passes=1, rates={"5e-05": 1.0})
    shorter.save(results.path_of("replication"))
    study("replication", epochs="2")
    longer = results.load("replication")
    assert (longer.title, longer.passes) == ("paper.cfg, 2 of 18 epochs", 2)
    assert "Skipping replication" in study("replication", epochs="1")
    assert results.load("replication") == longer


def test_the_full_schedule_is_not_shortened_with_the_replication(study):
    study("full-schedule", epochs="1")
    result = results.load("full-schedule")
    assert [entry["step"] for entry in result.evaluations] == [6, 12, 18]
    assert list(result.rates) == ["0.0001"]
    assert results.load("replication") is None


def test_rates_are_compared_at_one_budget(study, encoder):
    earlier = results.Result("NST", encoder, {}, passes=8, rates={"0.0002": 1.0})
    earlier.save(results.path_of("nst", encoder))
    with pytest.raises(SystemExit, match="is for 8 passes, not 4"):
        study("nst")


@pytest.mark.parametrize("passes", [2580, 2600, 7800])
def test_a_run_is_evaluated_three_times_whatever_its_length(project, encoder, passes):
    training = systems.COMPARED["paper-recipe"].load(encoder, 5e-5, passes)["training"]
    every, last = training["eval_frequency"], training["max_steps"]
    assert len({*range(every, last, every), last}) == 3
