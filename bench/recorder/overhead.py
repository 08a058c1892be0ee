"""Measures what recording costs on a real GPU. Usage: python3 overhead.py OUT.json [WORKLOAD...]

Each workload runs in a plain process, a recorded one and one under torch.profiler, which take turns so that all meet
the same clocks. With workloads, it measures their groups again and keeps the rest of OUT.json.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

ROUNDS = 5
LONG_KERNEL_US = 20
TOP = 5
SIDES = ["plain", "recorded", "profiled"]
# Each with the side that measures it.
HOST_TOOLS = {"plain": "plain", "recording": "recorded", "profilerKernelsOnly": "profiled", "profiler": "profiled"}
KERNELS = "gemm flash-attention cudnn-attention convolution add softmax layer-norm transpose gelu rms-norm".split()
MODELS = ["llama-prefill", "llama-decode", "gpt2-training", "resnet-50"]
# Each group has its own processes. Those of a batch start side by side, and fit on a GPU of 80 GB.
BATCHES = [
    [[*KERNELS, "layer", "layer-graph", "cupy", *MODELS], ["jax"]],
    [[f"{model}-compiled"] for model in MODELS],
]
# Training changes its weights. cuDNN's attention for one token rounds differently from call to call, with no tool.
VARYING = ("gpt2-training", "llama-decode")


class Worker:
    def __init__(self, side: str, names: list[str]) -> None:
        command = [sys.executable, str(Path(__file__).with_name("overhead_worker.py")), side, *names]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.about = self.ask("about")

    def ask(self, *words: str) -> Any:
        assert self.process.stdin and self.process.stdout
        print(*words, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


def typical_kernels(rounds: list[Any]) -> list[Any]:
    """Each kernel is [name, grid, launches per step, µs per launch]. Gives each the median of its times."""
    found = defaultdict(list)
    for name, grid, launches, us in (kernel for one in rounds for kernel in one["kernels"]):
        found[name, tuple(grid), launches].append(us)
    return [[*key, median(times)] for key, times in found.items() if 2 * len(times) > len(rounds)]


def compare_kernels(profiled: list[Any], recorded: list[Any]) -> dict[str, Any]:
    def by_name(kernels: list[Any]) -> dict[str, float]:
        totals: dict[str, float] = {}
        for name, _, launches, us in kernels:
            totals[name] = totals.get(name, 0) + launches * us
        return dict(sorted(totals.items(), key=lambda entry: -entry[1]))

    expected, found = by_name(profiled), by_name(recorded)
    times = {(name, *grid): us for name, grid, _, us in recorded}
    long = [(name, us, times.get((name, *grid))) for name, grid, _, us in profiled if us >= LONG_KERNEL_US]
    top, recorded_top = list(expected)[:TOP], list(found)[:TOP]

    def both(name: str) -> dict[str, Any]:
        profiler_us, recorded_us = (round(totals.get(name, 0), 1) for totals in (expected, found))
        return {"kernel": name[:160], "profilerUs": profiler_us, "recordedUs": recorded_us}

    return {
        "sameTopFive": set(top) == set(recorded_top),
        "topFive": [both(name) for name in top],
        "onlyInRecordedTopFive": [both(name) for name in recorded_top if name not in top],
        "longKernels": [
            {"kernel": name[:160], "profilerUs": round(us, 1), "recordedUs": ours and round(ours, 1)}
            for name, us, ours in long
        ],
    }


def measure(name: str, workers: dict[str, Worker]) -> dict[str, Any]:
    rounds = [[workers[side].ask("time", name) for side in SIDES] for _ in range(ROUNDS)]
    plain, recorded, profiled = map(list, zip(*rounds))
    plain_us, recorded_us, profiler_us = (median(one["us"] for one in side) for side in (plain, recorded, profiled))
    same_result = None if name.startswith(VARYING) else all(one["sameResult"] for one in recorded)
    print(f"{name}: {recorded_us / plain_us - 1:+.1%}, torch.profiler {profiler_us / plain_us - 1:+.1%}", flush=True)
    return {
        "name": name,
        "plainUs": round(plain_us, 1),
        "recordedUs": round(recorded_us, 1),
        "profilerUs": round(profiler_us, 1),
        "sameResult": same_result,
        **{key: recorded[-1][key] for key in ("launches", "blocks", "unstamped")},
        **compare_kernels(typical_kernels(profiled), typical_kernels(recorded)),
    }


def host_costs(workers: dict[str, Worker]) -> dict[str, dict[str, float]]:
    """Other work on the machine only ever adds to these, so the least is the best estimate."""
    times: dict[str, list[float]] = defaultdict(list)
    for _ in range(ROUNDS):
        for tool, side in HOST_TOOLS.items():
            times[tool] += workers[side].ask("host", tool)
    return {
        "hostUsPerLaunch": {tool: round(min(all_us), 2) for tool, all_us in times.items()},
        "medianHostUsPerLaunch": {tool: round(median(all_us), 2) for tool, all_us in times.items()},
    }


def main(out: Path, wanted: list[str]) -> None:
    result: dict[str, Any] = json.loads(out.read_text()) if wanted else {"formatVersion": 2, "rounds": ROUNDS}
    workloads = {workload["name"]: workload for workload in result.pop("workloads", [])}
    for batch in BATCHES:
        groups = [names for names in batch if not wanted or set(names) & set(wanted)]
        # The later sides find the compiled kernels, and the autotuner's choices, in the cache.
        with ThreadPoolExecutor() as pool:
            started = list(pool.map(lambda names: {side: Worker(side, names) for side in SIDES}, groups))
        for names, workers in zip(groups, started):
            workloads |= {name: measure(name, workers) for name in names}
            result |= workers["plain"].about | (host_costs(workers) if names is BATCHES[0][0] else {})
            out.write_text(json.dumps(result | {"workloads": list(workloads.values())}, indent=1) + "\n")
            for worker in workers.values():
                worker.process.communicate()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
