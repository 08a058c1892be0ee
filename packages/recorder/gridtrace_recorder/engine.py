"""The native part, made ready for this machine: runs a command under it, or part of this process."""

from __future__ import annotations

import ctypes
import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import FrameType

from . import build, machine
from .nvtx_filter import nvtx_patterns
from .options import Options, RecordError
from .schedule import Schedule

# Names the file of settings, in a program that a command runs.
SETTINGS_VARIABLE = "GRIDTRACE_RECORD"
SETTINGS_FILE = "settings"


@dataclass(frozen=True)
class Job:
    """One run. `folder` exists and is absolute. `read_logs(folder, options.file_rows)` reads what is left there."""

    folder: Path
    options: Options = Options()
    schedule: Schedule | None = None
    # In place of the options' own: "times" logs launches and stamps none, and "apply" logs only its counters.
    mode: str | None = None


@dataclass(frozen=True)
class Engine:
    path: Path
    # None in the Sanitizer route.
    cupti: Path | None
    # Why no kernel may be spliced on this machine, as a sentence.
    problem: str | None = None

    @cached_property
    def library(self) -> ctypes.CDLL:
        try:
            library = ctypes.CDLL(str(self.path))
        except OSError as error:
            raise RecordError(f"the recorder did not load: {error}.") from None
        library.gridtraceAttach.restype = library.gridtraceBegin.restype = ctypes.c_char_p
        library.gridtraceIsPattern.restype = ctypes.c_bool
        library.gridtraceFormatRows.restype = ctypes.c_size_t
        return library

    def check(self, options: Options) -> None:
        name = options.kernel_name or ""
        patterns = [("--kernel-name", name.removeprefix("regex:"))] if name.startswith("regex:") else []
        patterns += [("--nvtx-include", pattern) for _, pattern in nvtx_patterns(options.nvtx_ranges)]
        for flag, pattern in patterns:
            if not self.library.gridtraceIsPattern(os.fsencode(pattern)):
                raise RecordError(f"{flag} holds no valid regular expression (ECMAScript syntax).")

    def _mode(self, options: Options) -> str:
        return "times" if self.problem else options.mode

    def _settings(self, job: Job) -> bytes:
        if job.schedule and (self.problem or not self.cupti):
            raise RecordError(f"blocks cannot be reordered here: {self.problem or 'the Sanitizer API cannot do it'}.")
        values = job.options.settings()
        values["mode"] = job.mode or self._mode(job.options)
        values |= {"folder": job.folder, "cupti": self.cupti, "patches": self.path.with_name(build.PATCHES)}
        values["problem"] = self.problem or ""
        pairs = [*values.items(), *(job.schedule.settings(job.folder) if job.schedule else ())]
        pairs += [("nvtx", f"{number} {pattern}") for number, pattern in nvtx_patterns(job.options.nvtx_ranges)]
        return os.fsencode("\n".join(f"{key}={value}" for key, value in pairs))

    def run(self, job: Job, command: list[str]) -> int:
        """Returns the command's exit status, or minus the signal that ended it."""
        settings = job.folder / SETTINGS_FILE
        settings.write_bytes(self._settings(job))
        environment = {**os.environ, SETTINGS_VARIABLE: str(settings), "CUDA_INJECTION64_PATH": str(self.path)}
        if job.mode != "apply":
            environment["NVTX_INJECTION64_PATH"] = str(self.path)
        return _run(command, environment)

    def as_it_ran(self, folder: Path, options: Options, schedule: Schedule | None) -> Engine:
        """For the logs that a command left in the folder. They can be read only with the options that it ran with."""
        if not (folder / SETTINGS_FILE).is_file():
            raise RecordError(f"{folder} is not a folder that the record command left: it has no file named settings.")
        pairs = [line.partition("=")[::2] for line in os.fsdecode((folder / SETTINGS_FILE).read_bytes()).split("\n")]
        stored = dict(pairs)
        engine = replace(self, problem=stored.get("problem") or None)
        expected = {**options.settings(), "mode": engine._mode(options)}
        same_plan = sum(key == "rule" for key, _ in pairs) == len(schedule.rules if schedule else ())
        if not same_plan or any(stored.get(key) != str(value) for key, value in expected.items()):
            raise RecordError(f"{folder} was recorded with other flags. Give --finish the same ones.")
        return engine

    def attach(self, options: Options) -> None:
        """Follows this process from now on."""
        if machine.cuda_has_started():
            raise RecordError(
                "CUDA has already started in this process, so its kernels can no longer be seen as they load. Call "
                "gridtrace_recorder.attach() before the first CUDA tensor or call; in a notebook, restart it first."
            )
        _refuse_if(self.library.gridtraceAttach(self._settings(Job(Path(), replace(options, kernel_name=None)))))
        # Each library reads this as it opens its first range.
        os.environ.setdefault("NVTX_INJECTION64_PATH", str(self.path))

    @contextmanager
    def running(self, job: Job) -> Iterator[Callable[[], None]]:
        """Within this process, once attached. Yields `next_turn`, and waits for the GPU as the block ends."""
        _refuse_if(self.library.gridtraceBegin(self._settings(job)))
        try:
            yield lambda: self.library.gridtraceNextTurn()
        finally:
            self.library.gridtraceEnd()


def _refuse_if(problem: bytes | None) -> None:
    if problem:
        raise RecordError(f"{os.fsdecode(problem)}.")


def prepare(options: Options) -> tuple[Engine, Options]:
    """Builds and tests the native part. The options come back with `sanitizer` set where they need that route."""
    if SETTINGS_VARIABLE in os.environ:
        raise RecordError("this program already runs under record, tune or apply. Use one at a time.")
    if tool := os.environ.get("CUDA_INJECTION64_PATH"):
        raise RecordError(f"another tool is attached ({tool}), and CUDA takes one at a time. Run without it.")
    driver = machine.find_driver()
    spliced = [device for device, number in enumerate(driver.architectures) if number in machine.SPLICED_ARCHITECTURES]
    if options.sanitizer or options.footprint or (options.starts_only and not spliced):
        engine = Engine(build.sanitizer_library(machine.find_toolkit(driver)), None)
        engine.check(options)
        return engine, replace(options, sanitizer=True)
    cupti = machine.find_cupti(driver)
    engine = Engine(build.main_library(), cupti)
    engine.check(options)
    if spliced:
        from .self_test import run_self_test

        # Under torchrun, each rank tests its own GPU.
        rank = os.environ.get("LOCAL_RANK", "")
        engine = replace(
            engine, problem=run_self_test(engine, spliced[int(rank) % len(spliced) if rank.isdigit() else 0])
        )
    return engine, options


def check_command(command: list[str]) -> None:
    if not shutil.which(command[0]):
        hint = f' Did you mean "python {command[0]}" or "./{command[0]}"?' if os.path.isfile(command[0]) else ""
        raise RecordError(f"{command[0]} is not a program that can be run.{hint}")


def _terminal_reaches_child() -> bool:
    try:
        with open("/dev/tty", "rb") as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _run(command: list[str], environment: dict[str, str]) -> int:
    """Outlives the program whatever signal ends it, and passes on those that the program did not get itself."""
    try:
        child = subprocess.Popen(command, env=environment, close_fds=False)
    except OSError as error:
        raise RecordError(f"{command[0]} could not be started: {error.strerror}.") from None

    def forward(number: int, _: FrameType | None) -> None:
        if number not in (signal.SIGINT, signal.SIGQUIT) or not _terminal_reaches_child():
            child.send_signal(number)

    forwarded = (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)
    before = {number: signal.signal(number, forward) for number in forwarded}
    try:
        return child.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
