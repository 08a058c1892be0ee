"""One side of overhead.py: answers each line of its stdin with a line of JSON."""

from __future__ import annotations

import hashlib
import json
import os
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from math import prod
from pathlib import Path
from statistics import median
from typing import Any

import torch
from torch.profiler import ProfilerActivity, profile
from workloads import WORKLOADS

sys.path.insert(0, str(Path(__file__).absolute().parents[2] / "packages/recorder"))

from gridtrace_recorder.engine import Job  # noqa: E402
from gridtrace_recorder.log import Launch, read_logs  # noqa: E402
from gridtrace_recorder.options import MOST_LAUNCHES, Options  # noqa: E402
from gridtrace_recorder.session import attached_engine  # noqa: E402

STEPS = 5
# Its steps are timed together, from the host, so they must outlast a launch's way to the GPU.
JAX_STEPS = 20
# A batch outlasts the recorder's pause between two read-backs.
HOST_BATCHES, HOST_LAUNCHES = 5, 5000
CYCLES_PER_SECOND = 2e9
# Every timed launch is stamped.
OPTIONS = Options(launch_count=MOST_LAUNCHES, max_blocks=30_000_000)
SIDE, NAMES = sys.argv[1], sys.argv[2:]


@contextmanager
def recording() -> Iterator[list[Launch]]:
    """The list is filled as the block ends."""
    launches: list[Launch] = []
    with tempfile.TemporaryDirectory() as folder:
        with attached_engine(OPTIONS)[0].running(Job(Path(folder), OPTIONS)):
            yield launches
        [log] = read_logs(Path(folder), OPTIONS.file_rows)
        launches += [
            launch for call in log.calls for launch in call.launches if "spin_kernel" not in launch.kernel.name
        ]


def run_steps(name: str) -> tuple[float, Any]:
    """The GPU's time for one step in µs, and its result. Each is queued behind a sleeping kernel, so that the host's
    speed does not count. JAX has a stream of its own, so its steps are queued together and timed from the host."""
    step, times = steps[name], []
    if name == "jax":
        step().block_until_ready()
        began = time.perf_counter()
        result = [step() for _ in range(JAX_STEPS - 1)][-1].block_until_ready()
        return (time.perf_counter() - began) / (JAX_STEPS - 1) * 1e6, result
    for _ in range(STEPS):
        before, after = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        torch.cuda._sleep(int((4 * host_seconds[name] + 0.002) * CYCLES_PER_SECOND))
        before.record()
        result = step()
        after.record()
        after.synchronize()
        times.append(before.elapsed_time(after) * 1000)
    return median(times), result


def step_count(name: str) -> int:
    return JAX_STEPS if name == "jax" else STEPS


def kernel_table(launches: Iterable[tuple[str, Any, float]], count: int) -> list[Any]:
    times = defaultdict(list)
    for name, grid, us in launches:
        times[name, tuple(grid)].append(us)
    return [[name, grid, len(all_us) / count, sum(all_us) / len(all_us)] for (name, grid), all_us in times.items()]


def digest(result: Any) -> str:
    values = result.float().cpu().numpy() if torch.is_tensor(result) else result
    return hashlib.sha256(values.tobytes()).hexdigest()


def plain(name: str) -> dict[str, Any]:
    return {"us": run_steps(name)[0]}


def recorded(name: str) -> dict[str, Any]:
    with recording() as launches:
        us, result = run_steps(name)
    count = step_count(name)
    times = ((one.kernel.name, one.grid, (one.end_ns - one.start_ns) / 1000) for one in launches)
    return {
        "us": us,
        "sameResult": digest(result) == unrecorded[name],
        "launches": len(launches) // count,
        "blocks": sum(prod(launch.grid) for launch in launches) // count,
        "unstamped": Counter(launch.unstamped for launch in launches if launch.unstamped),
        "kernels": kernel_table(times, count),
    }


def profiled(name: str) -> dict[str, Any]:
    with profile(activities=[ProfilerActivity.CUDA]) as profiler:
        us, _ = run_steps(name)
    with tempfile.TemporaryDirectory() as folder:
        profiler.export_chrome_trace(f"{folder}/trace.json")
        events = json.loads(Path(folder, "trace.json").read_text())["traceEvents"]
    kernels = (event for event in events if event.get("cat") == "kernel" and "spin_kernel" not in event["name"])
    times = ((event["name"], event["args"]["grid"], event["dur"]) for event in kernels)
    return {"us": us, "kernels": kernel_table(times, step_count(name))}


def host(kind: str) -> list[float]:
    """For each batch, µs per launch of a kernel that is over before the next is issued."""
    tools = {"plain": nullcontext, "recording": recording, "profiler": profile}
    tool: Any = tools[kind]() if kind in tools else profile(activities=[ProfilerActivity.CUDA])
    tiny, times = torch.ones(8, device="cuda"), []
    with tool:
        for _ in range(HOST_BATCHES):
            torch.cuda.synchronize()
            began = time.perf_counter()
            for _ in range(HOST_LAUNCHES):
                tiny.neg_()
            times.append((time.perf_counter() - began) / HOST_LAUNCHES * 1e6)
    return times


def about() -> dict[str, str]:
    return {"gpu": torch.cuda.get_device_name(), "torch": torch.__version__, "cuda": torch.version.cuda}


def warmed_up(name: str) -> float:
    """Returns the host's time for a step."""
    for _ in range(5):
        torch.cuda.synchronize()
        began = time.perf_counter()
        steps[name]()
        took = time.perf_counter() - began
    return took


if __name__ == "__main__":
    # Libraries print too, so the answers get the real stdout to themselves.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    os.environ["JAX_COMPILATION_CACHE_DIR"] = f"{tempfile.gettempdir()}/gridtrace-overhead-jax"
    os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0"
    if SIDE == "recorded":
        attached_engine(OPTIONS)
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    steps = {name: WORKLOADS[name]() for name in NAMES}
    host_seconds = {name: warmed_up(name) for name in NAMES}
    unrecorded = {name: digest(steps[name]()) for name in NAMES}
    timed = {"plain": plain, "recorded": recorded, "profiled": profiled}[SIDE]
    requests: dict[str, Any] = {"about": about, "time": timed, "host": host}
    for request, *arguments in map(str.split, sys.stdin):
        print(json.dumps(requests[request](*arguments)), file=answers, flush=True)
