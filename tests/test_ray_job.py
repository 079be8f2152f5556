"""Ray runs on loopback, inside a network namespace that has nothing else."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from spacy_gtt import InputError, InputWarning
from spacy_gtt.formats.options import Wanted
from spacy_gtt.formats.reading import Reject
from spacy_gtt.pipeline.files import read_records
from spacy_gtt.pipeline.formats import format_to_read
from spacy_gtt.pipeline.loading import ModelChoice
from spacy_gtt.ray_job.job import plan_pool
from spacy_gtt.ray_job.worker import Worker, from_line, plan_tasks

from .samples import TEXTS, strings, write_lines

pytest.importorskip("ray")
import pyarrow.parquet

TEXTS_ONLY = Wanted(template=False)
ISOLATED = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
PRIVATE = {"AWS_EC2_METADATA_DISABLED": "true", "HF_HUB_OFFLINE": "1"}


def workers_of(job):
    """List the Ray workers in a job's own network namespace."""
    namespace = Path(f"/proc/{job.pid}/ns/net").readlink()
    assert namespace != Path("/proc/self/ns/net").readlink()
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_worker = (process / "cmdline").read_bytes().startswith(b"ray::MapWorker")
            if is_worker and (process / "ns" / "net").readlink() == namespace:
                found.append(int(process.name))
        except OSError:
            continue
    return found


def listening_addresses(job):
    """List the addresses on which anything listens in a job's network namespace."""
    found = set()
    for table in ("tcp", "tcp6"):
        path = Path(f"/proc/{job.pid}/net/{table}")
        for line in path.read_text().splitlines()[1:] if path.exists() else ():
            _, local, _, state, *_ = line.split()
            if state == "0A":
                found.add(socket.inet_ntoa(bytes.fromhex(local.split(":")[0][-8:])[::-1]))
    return found


@pytest.mark.slow
def test_ray_equals_one_process_though_a_worker_is_killed(gtt, trained, tmp_path):
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("needs the right to make a network namespace")
    records = [{"id": f"n{i}", "text": TEXTS[i % 4], "n": i} for i in range(6000)]
    clean = write_lines(tmp_path / "clean.jsonl", records)
    lines = clean.read_bytes().splitlines(keepends=True)
    dirty = tmp_path / "dirty.jsonl"
    dirty.write_bytes(b"".join([*lines[:128], b"{oops\n", b"\xff\n", b"{}\n", *lines[128:]]))
    options = ["--model", trained, "--precision", "float32", "--output"]
    command = [sys.executable, "-m", "spacy", "gtt", "extract", dirty, *options, "out.jsonl"]

    # Even with usage reporting off, Ray looks for a cloud unless this file exists.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    environment = os.environ | PRIVATE | {"HOME": str(tmp_path)}

    with subprocess.Popen([*ISOLATED, *command, "--ray"], cwd=tmp_path, env=environment) as job:
        while not any(draft.stat().st_size for draft in tmp_path.glob(".out.jsonl.gtt-*.part")):
            assert job.poll() is None
            time.sleep(0.05)
        assert listening_addresses(job) == {"127.0.0.1"}
        os.kill(workers_of(job)[0], signal.SIGKILL)
        assert job.wait(timeout=240) == 0

    def read(name):
        # Scores may differ in their last digit between batches.
        lines = (tmp_path / name).read_text().splitlines()
        return [
            json.loads(line, parse_float=lambda x: pytest.approx(float(x), abs=2e-4))
            for line in lines
        ]

    expected = [json.loads(line) for line in gtt("extract", clean, *options[:-1]).out.splitlines()]
    assert read("out.jsonl") == expected
    rejects = read("out.jsonl.rejects.jsonl")
    assert [item["at"] for item in rejects] == [f"{dirty}, line {n}" for n in (129, 130, 131)]


def test_a_worker_fills_the_good_rows_and_rejects_the_rest(trained, tmp_path):
    table = pyarrow.table({"text": [TEXTS[1], None, TEXTS[2]], "year": [1, 2, 3]})
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet", row_group_size=2)
    tasks = list(plan_tasks([tmp_path / "in.parquet"], TEXTS_ONLY))
    worker = Worker(ModelChoice(str(trained), "cpu"), TEXTS_ONLY)
    first, bad, last = (
        from_line(line) for part in worker({"item": tasks}) for line in part["line"]
    )
    assert strings(first.template) == {"Buyer": ["Zeta"], "Item": ["farm", "mill"], "Price": []}
    assert isinstance(bad, Reject) and bad.at.endswith("in.parquet, row 2")
    assert (last.id, last.text, last.meta) == ("3", TEXTS[2], {"year": 3})


@pytest.mark.parametrize("name", ["in.jsonl", "in.parquet"])
def test_the_parts_of_a_file_are_the_file(tmp_path, name):
    path, texts = tmp_path / name, [f"é {number}" for number in range(300)]
    if name == "in.parquet":
        pyarrow.parquet.write_table(pyarrow.table({"text": texts}), path)
    else:
        lines = [json.dumps({"text": text}, ensure_ascii=False) for text in texts]
        path.write_bytes("\r\n\n".join(["\ufeff" + lines[0], "{oops", *lines[1:]]).encode())
    format = format_to_read(path, TEXTS_ONLY)
    parts = list(format.split(path, 7))
    in_parts = [item for part in parts for item in format.read(path, TEXTS_ONLY, part)]
    assert len(parts) == 43
    assert [*map(repr, in_parts)] == [*map(repr, read_records([path], TEXTS_ONLY))]


def test_a_file_that_cannot_be_cut_up_is_refused(tmp_path):
    for name, content in [("a.csv", "text\nx\n"), ("a.jsonl", '[{"text": "x"}]')]:
        (tmp_path / name).write_text(content)
        with pytest.raises(InputError, match=r"is neither|cannot be cut up"):
            list(plan_tasks([tmp_path / name], TEXTS_ONLY))


def test_the_pool_fits_the_cluster():
    assert plan_pool({"CPU": 8, "GPU": 2}, "auto", 100) == (2, 2, 1)
    assert plan_pool({"CPU": 8, "GPU": 2}, "cpu", 5) == (5, 5, 0)
    with pytest.warns(InputWarning, match="no workers yet"):
        assert plan_pool({"memory": 1}, "cuda", 100) == (1, 100, 1)
