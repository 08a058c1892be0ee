"""Turns what each recorded process left behind into the user's files."""

from __future__ import annotations

import gzip
import os
import secrets
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count
from math import prod
from pathlib import Path

from .dump import Contents, Dump
from .engine import SETTINGS_FILE, Engine, Job
from .log import Call, ProcessLog, read_logs
from .machine import driver_release
from .options import MOST_LAUNCHES, Options, RecordError
from .schedule import TABLE_FILE, Schedule
from .steps import gpu_time_ns, launch_count, main_loop, steps_to_keep
from .summary import Outcome, left_out

_OUR_OPENINGS = (
    *(b"# gridtrace_format=%d\n# producer=recorder\n" % version for version in (1, 2)),
    b'{"format":"gridtrace-footprint"',
)
_GZIP_MAGIC = b"\x1f\x8b"
# Higher levels take several times as long, and save a few percent.
_GZIP_LEVEL = 3


def _is_free_or_ours(path: Path) -> bool:
    if not path.exists():
        return True
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            opening = gzip.GzipFile(fileobj=file).read(64) if file.peek().startswith(_GZIP_MAGIC) else file.read(64)
    except (OSError, EOFError, zlib.error):
        return False
    return not opening or opening.startswith(_OUR_OPENINGS)


def move_aside(path: Path) -> Path | None:
    """run.csv becomes run.csv.1, or the first such name that is free. No pattern like *.csv matches it."""
    if not path.exists() or path.stat().st_size == 0:
        return None
    names = (path.with_name(f"{path.name}.{number}") for number in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def _labelled(out: Path, label: str) -> Path:
    """run.csv.gz and rank0 give run.rank0.csv.gz."""
    suffix = "".join(out.suffixes[-2:]) if out.suffix == ".gz" else out.suffix
    return out.with_name(f"{out.name.removesuffix(suffix)}.{label}{suffix}")


def _has_launches(calls: list[Call]) -> bool:
    return any(not launch.left_out for call in calls for launch in call.launches)


def _choose(log: ProcessLog, options: Options, outcome: Outcome) -> list[Call]:
    """The calls to keep. What is not kept is counted in the outcome."""
    calls = log.calls
    loop = main_loop(calls) if options.keeps_steps else None
    if loop and (kept := steps_to_keep(loop)) and _has_launches(kept.steps[0]):
        calls = [*chain.from_iterable(kept.steps), *kept.rest]
        outcome.steps = len(kept.steps) if kept.is_exact else 0
        before = [call for call in log.calls if call.number < loop.steps[0][0].number]
        outcome.start_up_share = gpu_time_ns(before) / max(gpu_time_ns(log.calls), 1)
        outcome.counts["start-up"] = launch_count(before)
        others = launch_count(log.calls) - launch_count(before) - launch_count(calls)
        outcome.counts["other-steps"] = others + outcome.counts.pop("after-steps", 0)
    # The Sanitizer route logs a launch only once it has finished.
    outcome.counts["unfinished"] = log.counts["selected"] - log.counts["finished"]
    # The native part counts both limits afresh at each new kernel.
    room, room_for_blocks = MOST_LAUNCHES, options.block_limit
    for call in calls:
        outcome.counts["unfinished"] += call.unfinished
        for launch in call.launches:
            room -= not launch.left_out
            launch.left_out = launch.left_out or ("after-steps" if room < 0 else None)
            if launch.left_out:
                outcome.counts[launch.left_out] += 1
            elif launch.first_row is not None and (room_for_blocks := room_for_blocks - prod(launch.grid)) < 0:
                launch.first_row, launch.unstamped = None, "over-limit"
    return calls


@dataclass(frozen=True)
class Destination:
    out: Path
    # Beside `out`, so that a file arrives by a rename. Absolute, since the program may change its folder.
    folder: Path
    run: str
    # The plan to record with, and the name of each of its rules' orders.
    schedule: Schedule | None = None
    order_names: list[str] = field(default_factory=list)

    @classmethod
    def check(cls, out: str | os.PathLike[str]) -> Destination:
        """Writes nothing."""
        path, run = Path(out).expanduser(), secrets.token_hex(8)
        if path.is_dir() or os.fspath(out).endswith("/"):
            raise RecordError(f"--out must name a file, but {path} is a folder. Try {path / 'run.csv'}.")
        if not _is_free_or_ours(path):
            raise RecordError(f"{path} exists and is not a recording, so it is left alone. Choose another --out.")
        return cls(path, path.absolute().with_name(f"{path.name}.{run}.parts"), run)

    def create(self, options: Options) -> Job:
        try:
            self.folder.mkdir(parents=True)
        except OSError as error:
            raise RecordError(f"nothing can be written beside {self.out}: {error.strerror}.") from None
        return Job(self.folder, options, self.schedule)

    def gather(self, engine: Engine, options: Options, by_rank: bool = False) -> list[Outcome]:
        """One outcome for each process that used CUDA. A lone dump gets the name `out`, unless `by_rank` is set."""
        logs = read_logs(self.folder, options.file_rows)
        outcomes = [Outcome(log.counts, log.error) for log in logs]
        kept = [_choose(log, options, outcome) for log, outcome in zip(logs, outcomes)]
        writers = [log.name for log, calls in zip(logs, kept) if _has_launches(calls) or log.counts["bytes"]]
        # A name is rankR-pidP or pidP. The rank alone will do, unless a rank had several processes.
        ranks = Counter(name.split("-")[0] for name in writers)
        for log, calls, outcome in zip(logs, kept, outcomes):
            if log.name not in writers:
                continue
            label = log.name.split("-")[0] if ranks[log.name.split("-")[0]] == 1 else log.name
            path = _labelled(self.out, label) if by_rank or len(writers) > 1 else self.out
            outcome.path = path if _is_free_or_ours(path) else _labelled(path, self.run)
            chunks = (
                _footprints(log, outcome) if options.footprint else self._dump(engine, options, log, calls, outcome)
            )
            part = _written(self.folder / f"{log.name}.part", chunks, options.footprint or path.suffix == ".gz")
            outcome.moved_to = move_aside(outcome.path)
            part.replace(outcome.path)
        self._clear(logs)
        return outcomes

    def _clear(self, logs: list[ProcessLog]) -> None:
        """Under --finish the folder is one that the user named, so whatever else it holds stays."""
        for pattern in (SETTINGS_FILE, TABLE_FILE.format("[0-9]*")):
            for path in self.folder.glob(pattern):
                path.unlink()
        for log in logs:
            log.remove()
        with suppress(OSError):
            self.folder.rmdir()

    def _dump(
        self, engine: Engine, options: Options, log: ProcessLog, calls: list[Call], outcome: Outcome
    ) -> Iterator[bytes]:
        for launch in (launch for call in calls for launch in call.launches if not launch.left_out):
            launch.unstamped = "self-test" if engine.problem else launch.unstamped
            if launch.unstamped:
                outcome.unstamped.setdefault(launch.unstamped, Counter())[launch.kernel.name] += 1
        rank, _, process = log.name.rpartition("pid")
        settings = {"run": self.run, "process": process, "rank": rank.strip("rank-"), "driver": driver_release()}
        ends = "none" if options.starts_only else "patched" if options.sanitizer else "spliced"
        orders = list(zip(self.schedule.rules, self.order_names)) if self.schedule else []
        dump = Dump(
            engine.library,
            Contents(log, calls, ends, {**settings, "kept": "all" if calls is log.calls else "steps"}, orders),
        )
        outcome.launches, outcome.blocks = len(dump.launches), dump.blocks
        yield from dump.chunks()
        for omission in left_out(outcome.counts, options):
            if omission.leaves_gaps:
                yield f"# launches_left_out={omission.launches} {omission.reason}\n".encode()
        yield f"# end={'complete' if log.counts['complete'] else 'interrupted'}\n".encode()


def _footprints(log: ProcessLog, outcome: Outcome) -> Iterator[bytes]:
    outcome.launches, outcome.blocks = log.counts["finished"], log.counts["blocks"]
    os.truncate(log.data, log.counts["bytes"])
    with log.data.open("rb") as file:
        yield from iter(lambda: file.read(1 << 20), b"")


def _written(path: Path, chunks: Iterable[bytes], compressed: bool) -> Path:
    with path.open("wb") as file:
        if compressed:
            with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:
                packed.writelines(chunks)
        else:
            file.writelines(chunks)
    return path
