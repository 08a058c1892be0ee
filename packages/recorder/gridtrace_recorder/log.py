"""Reads what one process left behind (native/common/log.h) into its calls, launches, copies and ranges.

Times are nanoseconds on the host's clock, onto which CUPTI maps the GPU's.
"""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from math import prod
from pathlib import Path
from typing import Any

from .schedule import NO_KERNEL_BEFORE, Grid

Line = dict[str, Any]

_LOG_FILE = re.compile(r"(rank\d+-)?pid\d+\.log")


@dataclass(frozen=True)
class Gpu:
    device: int
    name: str
    uuid: str
    compute_capability: str
    sm_count: int
    l2_bytes: int


@dataclass(frozen=True)
class Kernel:
    name: str
    # A hash of its name and machine code, and so the same in every run. 0 where it is not known.
    code: int


@dataclass
class Launch:
    kernel: Kernel
    grid: Grid
    threads: Grid
    cluster: Grid
    device: int
    stream: int
    registers: int
    shared_bytes: int
    blocks_per_sm: int
    dependent: bool
    # The whole launch. Both are 0 in the Sanitizer route.
    start_ns: int
    end_ns: int
    # The code of the kernel before it in its stream or graph.
    after: int
    # Its place among its graph's kernels.
    node: int
    # Words of causes.py: why it is not to be recorded, why it has no stamps, and why it may not be reordered.
    left_out: str | None
    unstamped: str | None
    hazard: str | None
    # The index in Schedule.rules of the order that it ran in.
    rule: int | None
    # Where its stamps are in the data file, for rows.py.
    first_row: int | None


@dataclass
class Call:
    """A launch of one kernel, or a replay of a graph."""

    # Counts all of the process's calls, recorded or not.
    number: int
    # The same wherever the same kernels follow the same kernel, in every run.
    site: int
    issued_ns: int
    range: int | None
    # 0 outside a schedule's turns.
    turn: int
    # The recorder held this call up for milliseconds, to splice a kernel or build a graph.
    prepared: bool
    graph: int | None
    replay: int | None
    # Those that were seen to finish, in the order of their nodes; and how many were not.
    launches: list[Launch]
    unfinished: int


@dataclass(frozen=True)
class Copy:
    kind: str
    bytes: int
    device: int
    stream: int
    start_ns: int
    end_ns: int
    issued_ns: int
    range: int | None
    # Of the last call up to it.
    number: int


@dataclass(frozen=True)
class Range:
    name: str
    parent: int | None
    start_ns: int
    end_ns: int | None


@dataclass
class ProcessLog:
    # rankR-pidP or pidP.
    name: str
    data: Path
    file_rows: int
    # Launches that were left out and not logged, by cause; `complete`; and `rule INDEX applied` or `rule INDEX CAUSE`.
    counts: Counter[str]
    error: str | None
    gpus: dict[int, Gpu] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)
    ranges: dict[int, Range] = field(default_factory=dict)

    def remove(self) -> None:
        for suffix in (".log", ".status", ".data"):
            self.data.with_suffix(suffix).unlink(missing_ok=True)


def _grid(values: list[int]) -> Grid:
    return values[0], values[1], values[2]


class _Joiner:
    """The recorder writes what it decided as a call is made, and CUPTI later says what ran."""

    def __init__(self, lines: dict[str, list[Line]], file_rows: int) -> None:
        self.names = {line["id"]: line["text"] for line in lines["name"]}
        self.kernels = {line["id"]: line for line in lines["kernel"]}
        self.ran: dict[int, list[Line]] = defaultdict(list)
        for line in sorted(lines["ran"], key=lambda line: line["start"]):
            self.ran[line["call"]].append(line)
        written = max((line["at"] + line["count"] for line in lines["rows"]), default=0)
        self.rows = {line["call"]: line["at"] for line in lines["rows"]}
        self.oldest_row = written - file_rows

    def call(self, line: Line) -> Call:
        # Nodes with one name and grid are taken to run in the order in which they were added.
        waiting: dict[tuple[int, Grid], deque[Line]] = defaultdict(deque)
        for ran in self.ran[line["id"]]:
            waiting[ran["name"], _grid(ran["grid"])].append(ran)
        launches, unfinished, row = [], 0, self.rows.get(line["id"])
        for node, planned in enumerate(line["launches"]):
            queue = waiting[self.kernels[planned["kernel"]]["name"], _grid(planned["grid"])]
            if queue:
                launches.append(self.launch(queue.popleft(), planned, node, row))
            else:
                unfinished += "leftOut" not in planned and planned.get("unstamped") != "graph-updates"
            if row is not None and planned.get("stamped"):
                row += prod(planned["grid"])
        # A graph that runs untouched may have changed, or hold conditional nodes.
        unlisted = sorted((ran for queue in waiting.values() for ran in queue), key=lambda ran: ran["start"])
        for node, ran in enumerate(unlisted, len(line["launches"])):
            launches.append(self.launch(ran, {"unstamped": "graph", "hazard": "graph"}, node, None))
        return Call(
            *(line["number"], line["site"], line["issued"], line.get("range"), line.get("turn", 0)),
            *(
                bool(line.get("prepared")),
                line.get("graph"),
                line.get("replay"),
                launches,
                0 if unlisted else unfinished,
            ),
        )

    def launch(self, ran: Line, planned: Line, node: int, row: int | None) -> Launch:
        kernel = self.kernels.get(planned.get("kernel"), {})
        unstamped, stamped = planned.get("unstamped"), planned.get("stamped")
        if stamped and (row is None or row < self.oldest_row):
            unstamped = "not-read" if row is None else "over-limit"
        return Launch(
            kernel=Kernel(self.names[ran["name"]], kernel.get("code", 0)),
            grid=_grid(ran["grid"]),
            threads=_grid(ran["threads"]),
            cluster=_grid(ran.get("cluster", [1, 1, 1])),
            device=ran["device"],
            stream=ran["stream"],
            # A copy may have a few more.
            registers=kernel.get("registers") or ran["registers"],
            shared_bytes=ran["sharedBytes"],
            blocks_per_sm=planned.get("blocksPerSm", 0),
            dependent=bool(planned.get("dependent")),
            start_ns=ran["start"],
            end_ns=ran["end"],
            after=planned.get("after", NO_KERNEL_BEFORE),
            node=planned.get("node", node),
            left_out=planned.get("leftOut"),
            unstamped=unstamped,
            hazard=planned.get("hazard"),
            rule=planned.get("rule"),
            first_row=row if stamped and not unstamped else None,
        )


def _copies(lines: dict[str, list[Line]]) -> list[Copy]:
    calls = {line["id"]: line for line in (*lines["call"], *lines["copy"])}
    copies = []
    for line in sorted(lines["copied"], key=lambda line: line["start"]):
        if call := calls.get(line["call"]):
            place = (line["device"], line["stream"], line["start"], line["end"])
            copies.append(Copy(line["kind"], line["bytes"], *place, call["issued"], call.get("range"), call["number"]))
    return copies


def _read(path: Path, file_rows: int) -> ProcessLog:
    status = json.loads(path.with_suffix(".status").read_text("utf-8", "replace") or '{"counts": {}, "error": ""}')
    log = ProcessLog(
        path.stem, path.with_suffix(".data"), file_rows, Counter(status["counts"]), status["error"] or None
    )
    lines: dict[str, list[Line]] = defaultdict(list)
    with path.open(encoding="utf-8", errors="replace") as file:
        # A kill may have cut the last line off.
        for line in (json.loads(text) for text in file if text.endswith("\n")):
            lines[line["is"]].append(line)

    for gpu in lines["gpu"]:
        capability = f"{gpu['major']}.{gpu['minor']}"
        log.gpus[gpu["device"]] = Gpu(gpu["device"], gpu["name"], gpu["uuid"], capability, gpu["sms"], gpu["l2Bytes"])
    for line in lines["range"]:
        log.ranges[line["id"]] = Range(line["name"], line.get("parent"), line["start"], line.get("end"))
    joiner, failed = _Joiner(lines, file_rows), {line["call"] for line in lines["failed"]}
    calls = (joiner.call(line) for line in lines["call"] if line["id"] not in failed)
    log.calls = sorted(calls, key=lambda call: call.number)
    log.copies = _copies(lines)
    return log


def read_logs(folder: Path, file_rows: int) -> list[ProcessLog]:
    """One for each process that used CUDA."""
    return [_read(path, file_rows) for path in sorted(folder.glob("*.log")) if _LOG_FILE.fullmatch(path.name)]
