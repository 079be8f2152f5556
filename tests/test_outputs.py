"""No command loses a file."""

import os
from pathlib import Path

import pytest

from spacy_gtt import InputError
from spacy_gtt.cli.options import protect_inputs
from spacy_gtt.formats.files import replacing

from .files import saved


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_an_input_is_protected_under_any_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("texts", "model", "workspace", "linking", "free"):
        Path(name).mkdir()
    data = saved(tmp_path, "data.jsonl", "")
    for name in ("texts/a.txt", "texts/out.csv", "model/config.cfg", "workspace/train.jsonl"):
        saved(tmp_path, name, "")
    Path("soft.jsonl").symlink_to(data)
    Path("hard.jsonl").hardlink_to(data)
    Path("linking/train.jsonl").symlink_to(data)
    Path("into.jsonl").symlink_to("workspace/train.jsonl")
    for output, source in [
        ("soft.jsonl", "data.jsonl"),
        ("hard.jsonl", "data.jsonl"),
        ("workspace", "workspace/train.jsonl"),
        ("workspace", "into.jsonl"),
        ("linking", "data.jsonl"),
        ("texts/a.txt", "texts"),
        ("model/config.cfg", "model"),
        ("model", "model"),
    ]:
        with pytest.raises(InputError, match="also an input"):
            protect_inputs(Path(output), [None, Path(source)])
    for output, source in [("texts/out.csv", "texts"), ("free", "data.jsonl"), ("new", "texts")]:
        protect_inputs(Path(output), [Path(source)])
    with data.open() as piped, pytest.raises(InputError, match="also an input"):
        monkeypatch.setattr("sys.stdin", piped)
        protect_inputs(data, [Path("-")])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "out.jsonl")
    with pytest.raises(InputError, match="a pipe or a device"):
        protect_inputs(pipe, [])
    with pytest.raises(InputError, match="a pipe or a device"), replacing(pipe):
        pass
    assert pipe.is_fifo()


def test_an_existing_folder_is_filled_where_it_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inode = tmp_path.stat().st_ino
    with replacing(Path()) as draft:
        (draft / "vocab").mkdir(parents=True)
        saved(draft, "meta.json", "first")
    assert (names(Path()), tmp_path.stat().st_ino) == (["meta.json", "vocab"], inode)
    with pytest.raises(InputError, match=r"already holds 'meta\.json'"), replacing(Path()) as draft:
        draft.mkdir()
        saved(draft, "meta.json", "second")
    assert (names(Path()), Path("meta.json").read_text()) == (["meta.json", "vocab"], "first")


def test_drafts_of_dead_processes_are_removed_and_live_ones_kept(tmp_path):
    for name in (".a.csv.gtt-0123abcd.part", ".a.csv.gtt-0123abcd.lock", ".mine.part"):
        saved(tmp_path, name, "")
    with replacing(tmp_path / "a.csv") as outer:
        outer.write_text("outer")
        with replacing(tmp_path / "a.csv") as inner:
            inner.write_text("inner")
    assert (names(tmp_path), (tmp_path / "a.csv").read_text()) == ([".mine.part", "a.csv"], "outer")
