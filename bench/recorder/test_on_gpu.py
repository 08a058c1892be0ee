"""Checks the recorder on a real GPU. Usage: pytest -s bench/recorder/test_on_gpu.py"""

import csv
import gzip
import json
import os
import re
import statistics
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

HERE = Path(__file__).absolute().parent
RECORDER = HERE / "../../packages/recorder"
GRAPH_ROUND = [100, 200, 300, 1000, 2000, 3000, 7]


@pytest.fixture(scope="session")
def scenarios(tmp_path_factory):
    program = tmp_path_factory.mktemp("build") / "scenarios"
    header = f"-I{HERE}/../../packages/collector/probe"
    subprocess.run(["nvcc", "-arch=native", header, HERE / "scenarios.cu", "-o", program, "-ldl"], check=True)
    return program


def record(out, *arguments):
    return subprocess.run([sys.executable, RECORDER, "--out", out, "-s", "0", *arguments], timeout=90).returncode


def assert_same_output(out, *program):
    """Returns the causes for which launches were not stamped."""
    recorder = [sys.executable, RECORDER, "--out", out, "-c", "30000", "--"]
    plain, recorded = (subprocess.Popen([*prefix, *program], stdout=subprocess.PIPE) for prefix in ([], recorder))
    assert recorded.communicate(timeout=90)[0].splitlines() == plain.communicate(timeout=90)[0].splitlines()
    assert (plain.returncode, recorded.returncode) == (0, 0)
    assert "launches_left_out" not in out.read_text()
    return set(re.findall(r"unstamped=(\S+)", out.read_text()))


def launches_of(path):
    launches = {}
    for row in csv.DictReader(line for line in path.read_text().splitlines() if not line.startswith("#")):
        launches.setdefault(row["launch"], []).append({name: int(cell) for name, cell in row.items() if cell})
    return list(launches.values())


def span_of(rows):
    return min(row["global_start"] for row in rows), max(row["global_end"] for row in rows)


def sizes_in_sequence(path):
    launches = launches_of(path)
    spans = [span_of(rows) for rows in launches]
    assert all(before[1] <= after[0] for before, after in zip(spans, spans[1:]))
    return [len(rows) for rows in launches]


def test_cuda_features_give_the_same_bits(tmp_path):
    subprocess.run(["nvcc", "-arch=native", HERE / "features.cu", "-o", tmp_path / "features", "-lcuda"], check=True)
    assert assert_same_output(tmp_path / "run.csv", tmp_path / "features") == {"constants", "graph", "graph-updates"}


def test_pytorch_operators_give_the_same_bits(tmp_path):
    assert assert_same_output(tmp_path / "run.csv", sys.executable, HERE / "operators.py") == set()


def test_agrees_with_the_header(scenarios, tmp_path):
    assert record(tmp_path / "run.csv", "--", scenarios, "header", tmp_path / "header.csv") == 0
    recorded, traced = (
        {(row["bx"], row["by"]): row for row in launches_of(tmp_path / name)[-1]} for name in ("run.csv", "header.csv")
    )
    assert recorded.keys() == traced.keys() and len(traced) == 4096
    assert all(recorded[block]["smid"] == row["smid"] for block, row in traced.items())
    early = sorted(row["clock_start"] - recorded[block]["clock_start"] for block, row in traced.items())
    late = sorted(recorded[block]["clock_end"] - row["clock_end"] for block, row in traced.items())
    duration = statistics.median(row["clock_end"] - row["clock_start"] for row in traced.values())
    for name, cycles in (("starts earlier", early), ("ends later", late)):
        print(f"{name} by {cycles[0]}, {cycles[2048]}, {cycles[4055]} cycles (least, median, p99) of {duration}")
    assert early[0] >= 0
    # The last warp to store its end may have read its clock a little before another.
    assert late[len(late) // 2] >= 0 and late[0] > -duration / 10
    assert early[2048] + late[2048] < duration / 2


def test_streams_overlap(scenarios, tmp_path):
    assert record(tmp_path / "run.csv", "--", scenarios, "streams") == 0
    first, second, third, _ = map(span_of, launches_of(tmp_path / "run.csv"))
    assert second[0] < first[1] <= third[0]


def test_a_block_ends_with_its_last_warp(scenarios, tmp_path):
    assert record(tmp_path / "run.csv", "--", scenarios, "late-warp") == 0
    late, empty = launches_of(tmp_path / "run.csv")
    assert min(row["clock_end"] - row["clock_start"] for row in late) >= 200_000
    assert len(empty) == 50_000


@pytest.mark.parametrize(
    ("scenario", "flags", "status", "sizes"),
    [
        ("graphs", [], 0, GRAPH_ROUND * 4),
        ("graphs", ["-s", "8", "-c", "9"], 0, (GRAPH_ROUND * 4)[8:17]),
        ("graphs", ["-k", "other"], 0, [200, 2000] * 4),
        ("graphs", ["--max-blocks", "7000"], 0, [*GRAPH_ROUND]),
        ("ranges", ["--profile-from-start", "off"], 0, [2, 3]),
        ("ranges", ["--nvtx-include", "step"], 0, [3, 4]),
        ("ranges", ["--nvtx-include", "epoch"], 0, [6, 7, 8]),
        ("ranges", ["--nvtx-include", "library@gemm/"], 0, [7]),
        ("ranges", ["--nvtx-include", "layer/gemm", "--nvtx-include", "regex:st.*"], 0, [3, 4, 7]),
        ("no-wait", [], 7, [1, 2, 3]),
        ("reset", [], 0, [1, 2, 3, 4]),
        ("abort", [], 134, [1, 2, 3]),
        ("interrupt", [], 130, [1, 2, 3]),
    ],
)
def test_records_the_right_launches(scenarios, tmp_path, scenario, flags, status, sizes):
    assert record(tmp_path / "run.csv", *flags, "--", scenarios, scenario) == status
    assert sizes_in_sequence(tmp_path / "run.csv") == sizes


@pytest.mark.parametrize("scenario", ["graphs", "graphs-per-thread"])
def test_graphs_on_a_gpu_that_others_use(scenarios, tmp_path, scenario):
    paths = [tmp_path / f"run{number}.csv" for number in range(16)]
    with subprocess.Popen([scenarios, "busy"]) as other, ThreadPoolExecutor(8) as pool:
        try:
            statuses = list(pool.map(lambda path: record(path, "--", scenarios, scenario), paths))
        finally:
            other.kill()
    assert statuses == [0] * len(paths)
    assert [sizes_in_sequence(path) for path in paths] == [GRAPH_ROUND * 4] * len(paths)


def test_keeps_steady_steps_without_flags(scenarios, tmp_path):
    subprocess.run([sys.executable, RECORDER, "--out", tmp_path / "run.csv", "--", scenarios, "loop"], check=True)
    sizes = sizes_in_sequence(tmp_path / "run.csv")
    assert len(sizes) >= 30 and sizes == [10, 11, 12, 13, 14] * (len(sizes) // 5)


def test_finishes_what_a_killed_recorder_left(scenarios, tmp_path):
    command = [sys.executable, RECORDER, "--out", tmp_path / "run.csv"]
    assert subprocess.run([*command, "--", scenarios, "killed"], start_new_session=True).returncode == -9
    subprocess.run([*command, "--finish", *tmp_path.iterdir()], check=True)
    assert sizes_in_sequence(tmp_path / "run.csv") == [1, 2, 3]


@pytest.mark.parametrize("flags", [[], ["--starts-only"]])
def test_the_sanitizer_route(scenarios, tmp_path, flags):
    assert record(tmp_path / "run.csv", "--sanitizer", *flags, "--", scenarios, "graphs") == 0
    assert [len(rows) for rows in launches_of(tmp_path / "run.csv")] == GRAPH_ROUND * 4


def test_each_rank_gets_a_file(scenarios, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    assert record(tmp_path / "run.csv", "--", *torchrun, "--no-python", scenarios, "plain") == 0
    assert [sizes_in_sequence(tmp_path / f"run.rank{rank}.csv") for rank in (0, 1)] == [[1, 2, 3]] * 2


def test_footprint_recovers_the_bytes_read(scenarios, tmp_path):
    assert record(tmp_path / "run.footprint", "--footprint", "--sample-every=16", "--", scenarios, "add") == 0
    with gzip.open(tmp_path / "run.footprint") as file:
        _, launch = file.readline(), json.loads(file.readline())
        file.read(4 * launch["grid"][0])
        lines_read = {word >> 8 for word, _, _ in struct.iter_unpack("<QII", file.read()) if not word & 16}
    assert launch["invisibleLoads"] is False
    assert len(lines_read) * 16 * 128 == pytest.approx(256 * 2**20, rel=0.01)


IN_PROCESS = """
import torch, gridtrace_recorder
from workloads import as_graph, layer
gridtrace_recorder.attach()
torch.set_grad_enabled(False)
eager = layer()
graph = as_graph(eager)
expected = graph().clone()
for name, workload in [("eager", eager), *((f"graph{number}", graph) for number in range(12))]:
    with gridtrace_recorder.record(f"{name}.csv"):
        result = workload()
    assert torch.equal(result, expected) and torch.equal(graph(), expected)
"""


def test_context_manager(tmp_path):
    environment = {**os.environ, "PYTHONPATH": f"{RECORDER}:{HERE}"}
    subprocess.run([sys.executable, "-c", IN_PROCESS], cwd=tmp_path, env=environment, check=True, timeout=90)
    eager, graph, again = (launches_of(tmp_path / f"{name}.csv") for name in ("eager", "graph0", "graph11"))
    assert len(eager) > 10
    assert list(map(len, eager)) == list(map(len, graph)) == list(map(len, again))
    assert re.search(r"kind=operator .* name=aten::native_layer_norm\n", (tmp_path / "eager.csv").read_text())
