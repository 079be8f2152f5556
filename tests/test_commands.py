import json
import shutil

import pytest
import spacy

from spacy_gtt.pipeline.files import read_annotated

from .samples import RECORDS, TEXTS, strings, write_lines


def test_extract_keeps_order_offsets_and_other_fields(gtt, trained, tmp_path):
    records = [{"text": text, "url": f"u{i}"} for i, text in enumerate(TEXTS * 40)]
    result = gtt("extract", write_lines(tmp_path / "in.jsonl", records), "--model", trained)
    lines = [json.loads(line) for line in result.out.splitlines()]
    assert [(line["text"], line["meta"]["url"]) for line in lines] == [
        (record["text"], record["url"]) for record in records
    ]
    [buyer] = lines[1]["template"]["Buyer"]
    assert buyer == {"text": "Zeta", "start": 26, "end": 30, "score": pytest.approx(1, abs=0.3)}
    assert "160 documents" in result.err


@pytest.mark.parametrize("content", [TEXTS[1], json.dumps({"text": TEXTS[1]})])
def test_extract_reads_standard_input(gtt, trained, tmp_path, monkeypatch, content):
    (tmp_path / "piped").write_text(content)
    with (tmp_path / "piped").open() as piped:
        monkeypatch.setattr("sys.stdin", piped)
        line = json.loads(gtt("extract", "-", "--model", trained).out)
    assert (line["text"], line["template"]["Buyer"][0]["text"]) == (TEXTS[1], "Zeta")


@pytest.mark.parametrize("ending", [".jsonl", ".csv", ".spacy"])
def test_every_output_can_be_scored(gtt, trained, gold_file, tmp_path, ending):
    output = tmp_path / f"out{ending}"
    assert gtt("extract", gold_file, "--model", trained, "--output", output).status == 0
    scores = json.loads(gtt("score", output, gold_file, "--json").out)
    assert scores["micro"] == scores["roles"]["Item"] == {"p": 1, "r": 1, "f": 1}


def test_errors_are_one_line_and_lose_nothing(gtt, trained, gold_file, tmp_path):
    long = write_lines(tmp_path / "long.jsonl", [{"text": "a"}, {"text": "a" * 1_000_001}])
    before = gold_file.read_text()
    for arguments, message in [
        ([gold_file, "--output", gold_file], "also an input"),
        ([gold_file, "--output", tmp_path / "out.xml"], "ends in .jsonl"),
        ([tmp_path / "gone.txt"], "does not exist"),
        ([gold_file, "--model", tmp_path], "neither a saved pipeline"),
        ([gold_file, "--device", "cuda:99"], "no device 'cuda:99'"),
        ([long, "--model", trained, "--output", gold_file], "line 2: a text may have"),
    ]:
        result = gtt("extract", *arguments)
        assert (result.status, result.out) == (1, "")
        assert message in result.err.splitlines()[-1]
    assert gold_file.read_text() == before


def test_score_reports_ids_and_roles_without_a_partner(gtt, gold_file, tmp_path):
    predicted = [
        {"id": "b", "template": {"Buyer": ["zeta"], "Seller": ["x"]}},
        {"id": "z", "template": {}},
    ]
    result = gtt("score", write_lines(tmp_path / "p.jsonl", predicted), gold_file, "--errors")
    for notice in ("ids 'z' are not in the gold", "'a', 'c', 'd' have no pred", "roles 'Seller'"):
        assert notice in result.err
    micro = next(line.split() for line in result.out.splitlines() if line.startswith("micro"))
    assert (micro[1], micro[3], micro[-3:]) == ("50.00", "11.11", ["1", "2", "9"])


def test_score_against_another_system(gtt, gold_file, tmp_path):
    silent = write_lines(tmp_path / "p.jsonl", [item | {"template": {}} for item in RECORDS])
    result = gtt("score", gold_file, gold_file, "--against", silent, "--json")
    assert json.loads(result.out)["p_value"] == 0


def test_score_on_subsets(gtt, gold_file, tmp_path):
    predicted = [item if item["id"] != "d" else item | {"template": {}} for item in RECORDS]
    files = write_lines(tmp_path / "p.jsonl", predicted), gold_file
    result = gtt("score", *files, "--by-mentions", "--nested", "Buyer,Item", "--json")
    scores = json.loads(result.out)
    assert [bucket["r"] for bucket in scores["by_mentions"].values()] == [0.5, 0, 1, 0, 0]
    assert scores["nested"]["Buyer"]["r"] == 0
    assert "two of the roles" in gtt("score", *files, "--nested", "Buyer,Seller").err


def test_convert_between_formats(gtt, gold_file, tmp_path):
    gtt("convert", gold_file, tmp_path / "a.spacy")
    gtt("convert", tmp_path / "a.spacy", tmp_path / "a.csv", "--roles", "Item")
    assert strings(read_annotated(tmp_path / "a.csv")[1].template) == {"Item": ["farm", "mill"]}


def test_tune_saves_the_factor(gtt, trained, gold_file, tmp_path):
    model = shutil.copytree(trained, tmp_path / "model")
    nlp = spacy.load(model)
    filler = nlp.get_pipe("gtt_template_filler")
    filler.sep_factor = 1.0
    while sum(len(doc.spans["gtt"]) for doc in nlp.pipe(TEXTS)) == 9:
        filler.sep_factor *= 2
    # The config's factor is now just too high for one of the nine entities.
    nlp.config["components"][filler.name]["model"]["decoding"] = {"sep_factor": filler.sep_factor}
    nlp.config.to_disk(model / "config.cfg")
    assert gtt("extract", gold_file, "--model", model).out.count('"score"') < 9
    assert f"{filler.sep_factor / 2:g} (chosen)" in gtt("tune", model, gold_file).out
    assert gtt("extract", gold_file, "--model", model).out.count('"score"') == 9
