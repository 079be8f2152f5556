"""Ray runs on loopback, inside a network namespace that has nothing else."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from spacy_gtt.formats.options import Wanted
from spacy_gtt.pipeline.loading import ModelChoice

from .samples import TEXTS, write_lines

pytest.importorskip("ray")
import pyarrow.parquet

from spacy_gtt.archives.chunks import plan_chunks
from spacy_gtt.archives.parquet import write_parquet
from spacy_gtt.archives.worker import Worker

ISOLATED = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
PRIVATE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Binds to loopback.
    "AWS_EC2_METADATA_DISABLED": "true",
    "HF_HUB_OFFLINE": "1",
}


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
        while not any(draft.stat().st_size for draft in tmp_path.glob(".out.jsonl.[0-9]*")):
            assert job.poll() is None
            time.sleep(0.05)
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


def test_parquet_in_and_out(trained, tmp_path):
    table = pyarrow.table({"text": [TEXTS[1], None, TEXTS[2]], "year": [1, 2, 3]})
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet", row_group_size=2)
    chunks = [json.dumps(list(vars(c).values())) for c in plan_chunks(tmp_path / "in.parquet")]
    worker = Worker(ModelChoice(str(trained), "cpu"), Wanted(template=False))
    rows = [row for part in worker({"item": chunks}) for row in zip(*part.values(), strict=True)]
    assert [rejected for _, rejected in rows] == [False, True, False]
    write_parquet([line for line, rejected in rows if not rejected], tmp_path / "out.parquet")
    first, last = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()
    assert [(item["role"], item["text"]) for item in first["fillers"]] == [
        ("Buyer", "Zeta"),
        ("Item", "farm"),
        ("Item", "mill"),
    ]
    assert last == {"id": "3", "text": TEXTS[2], "meta": '{"year": 3}', "fillers": []}
