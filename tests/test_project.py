import json
import re
import runpy
import shutil
import subprocess
import sys
import tarfile

import pytest
import srsly
from weasel.util import load_project_config

from .samples import ROOT, tiny_config

MD5_OF_ABC = "900150983cd24fb0d6963f7d28e17f72"


def run(project, *arguments):
    command = [sys.executable, "-m", "spacy", "project", "run", *arguments]
    return subprocess.run(command, cwd=project, capture_output=True, text=True)


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    return tmp_path


@pytest.mark.slow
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


def test_the_baseline_keeps_nothing_of_the_gold_events(tmp_path):
    def write(name, buyer):
        record = {"text": "Ann sold to Bob.", "templates": [{"template": {"Buyer": [buyer]}}]}
        srsly.write_jsonl(tmp_path / name, [record])
        return tmp_path / name

    main = runpy.run_path(ROOT / "scripts" / "frequent_strings.py")["main"]
    main(write("train.jsonl", "Ann"), write("test.jsonl", "Bob"), tmp_path / "found.jsonl")
    [found] = srsly.read_jsonl(tmp_path / "found.jsonl")
    assert found["template"] == {"Buyer": [{"text": "Ann"}]} and "templates" not in found


def declare(project, *assets):
    settings = srsly.read_yaml(project / "project.yml")
    srsly.write_yaml(project / "project.yml", settings | {"assets": list(assets)})


@pytest.fixture
def fetch(project, monkeypatch):
    monkeypatch.chdir(project)
    return runpy.run_path("scripts/fetch_assets.py")["main"]


def test_assets_are_fetched_and_bad_ones_stop_the_run(project, fetch):
    origin, asset = project / "origin", project / "assets/muc4/a"
    declare(project, {"dest": "assets/muc4/a", "url": origin.as_uri(), "checksum": MD5_OF_ABC})
    unreachable = run(project, "all")
    assert unreachable.returncode == 1 and "Download it yourself" in unreachable.stderr
    origin.write_text("abd")
    with pytest.raises(SystemExit, match="without the MD5"):
        fetch("assets/muc4")
    assert not asset.exists()
    origin.write_text("abc")
    fetch("assets/muc4")
    assert asset.read_text() == "abc"
    asset.write_text("ab")
    with pytest.raises(SystemExit, match="Delete it"):
        fetch("assets/muc4")


def test_only_the_named_folders_are_fetched_and_no_checksum_is_needed(project, fetch):
    (origin := project / "origin").write_text("abc")
    declare(project, *({"dest": f"assets/{name}/a", "url": origin.as_uri()} for name in "xyz"))
    fetch("assets/x", "assets/z")
    assert sorted(path.parent.name for path in project.glob("assets/*/a")) == ["x", "z"]


def test_an_archive_takes_the_place_of_downloads(project, fetch):
    (origin := project / "origin").write_text("abc")
    asset, path = project / "assets/sources/x/a", project / "assets/sources.tar.xz"
    nowhere = {"url": (project / "nowhere").as_uri(), "checksum": MD5_OF_ABC}
    declare(project, *({"dest": f"assets/sources/x/{name}", **nowhere} for name in "ab"))
    path.parent.mkdir()
    with tarfile.open(path, "w:xz") as archive:
        archive.add(origin, "x/a")
    for leftover in ("ab", "abd"):
        fetch("assets/sources")
        assert asset.read_text() == "abc"
        asset.write_text(leftover)
    with pytest.raises(SystemExit, match="corrupt"):
        fetch("assets/sources")
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(SystemExit, match="could not be unpacked"):
        fetch("assets/sources")


def test_every_asset_is_pinned_to_a_commit(project):
    assets = load_project_config(project)["assets"]
    assert len({asset["dest"] for asset in assets}) == len(assets) > 0
    for asset in assets:
        assert re.match(r"https://[^$]+/[0-9a-f]{40}/[^$]+$", asset["url"])
