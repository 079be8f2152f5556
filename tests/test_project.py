import json
import shutil
import subprocess
import sys

import pytest
import srsly

from .samples import ROOT, tiny_config


def run(project, *arguments):
    command = [sys.executable, "-m", "spacy", "project", "run", *arguments]
    return subprocess.run(command, cwd=project, capture_output=True, text=True)


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    return tmp_path


def test_the_whole_workflow(project, muc4, encoder):
    shutil.copytree(muc4, project / "assets" / "muc4")
    (project / "configs").mkdir()
    config = tiny_config(encoder, 4)
    config["training"]["eval_frequency"] = 4
    model = config["components"]["gtt_template_filler"]["model"]
    model["reading"]["truncate"] = True
    model["decoding"]["max_entities"] = 1
    config.to_disk(project / "configs" / "tiny.cfg")
    result = run(project, "all", ".", "--vars.config", "tiny", "--vars.device", "cpu")
    assert result.returncode == 0, result.stderr
    metrics = project / "metrics" / "tiny"
    assert len((metrics / "test.jsonl").read_text().splitlines()) == 200
    assert len(json.loads((metrics / "test.json").read_text())["roles"]) == 5
    meta = json.loads((project / "training" / "tiny" / "meta.json").read_text())
    dev = json.loads((metrics / "dev.json").read_text())
    assert dev["micro"]["f"] == pytest.approx(meta["performance"]["spans_gtt_f"])


def test_assets_are_fetched_and_bad_ones_stop_the_run(project):
    origin, asset = project / "origin", project / "assets" / "muc4" / "a"
    settings = srsly.read_yaml(project / "project.yml")
    checksum = "900150983cd24fb0d6963f7d28e17f72"  # Of "abc".
    settings["assets"] = [{"dest": "assets/muc4/a", "url": origin.as_uri(), "checksum": checksum}]
    srsly.write_yaml(project / "project.yml", settings)

    def fetch():
        command = [sys.executable, "scripts/fetch_assets.py", "assets/muc4"]
        return subprocess.run(command, cwd=project, capture_output=True, text=True)

    unreachable = run(project, "all")
    assert unreachable.returncode == 1 and "Download it yourself" in unreachable.stderr
    origin.write_text("abd")
    assert "without the MD5" in fetch().stderr and not asset.exists()
    origin.write_text("abc")
    assert (fetch().returncode, asset.read_text()) == (0, "abc")
    asset.write_text("ab")
    corrupt = fetch()
    assert corrupt.returncode == 1 and "Delete it" in corrupt.stderr
