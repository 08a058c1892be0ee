"""`record`: runs a program with the recorder injected into each of its processes."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from . import options as defaults
from .command_line import Parser, exit_with, program_of
from .engine import check_command, prepare
from .options import Options, RecordError
from .parts import Destination
from .summary import summarise
from .tuning.answer import as_message, describe_use
from .tuning.plan import Plan
from .tuning.readiness import require_reordering


def _parser(name: str) -> Parser:
    parser = Parser(
        prog=name,
        usage="%(prog)s --out FILE [options] -- COMMAND...",
        description="Run a CUDA program, unmodified, and record when and where each of its thread blocks ran. "
        "With no flag that picks launches, it keeps steady steps of the program's loop.",
        epilog=f"Example: {name} --out run.csv -- python train.py. The manual is docs/recording.md.",
        allow_abbrev=False,
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    add = parser.add_argument
    add("-o", "--out", metavar="FILE", required=True, help="the dump; a name that ends in .gz is compressed")
    add("--starts-only", action="store_true", help="stamp no block's end")
    add("--sanitizer", action="store_true", help="stamp through the Sanitizer API: any GPU, but it slows short threads")
    add("--plan", metavar="PLAN", help="run with the block orders that tune found, for compare")
    add("--finish", metavar="FOLDER", help="write the dump from the .parts folder that a killed recorder left")
    add("--footprint", action="store_true", help="record what blocks read, for advise, in place of their times")
    every = f"with --footprint, log one cache line in N (default: {defaults.DEFAULT_SAMPLE_EVERY})"
    add("--sample-every", metavar="N", type=int, help=every)

    add = parser.add_argument_group("which launches, as in Nsight Compute").add_argument
    add("-k", "--kernel-name", metavar="NAME", help="a function's exact name, or regex:PATTERN for part of a full name")
    add("-s", "--launch-skip", metavar="N", type=int, help="pass over the first N that match; 0 records from the start")
    count = f"{defaults.DEFAULT_LAUNCH_COUNT:,}; with --footprint, {defaults.DEFAULT_FOOTPRINT_COUNT} distinct ones"
    add("-c", "--launch-count", metavar="N", type=int, help=f"record at most N launches (default: {count})")
    blocks = f"stamp at most N blocks per process (default: {defaults.DEFAULT_MAX_BLOCKS:,})"
    add("--max-blocks", metavar="N", type=int, help=blocks)
    between = "off: record only between cudaProfilerStart and cudaProfilerStop"
    add("--profile-from-start", choices=["on", "off"], default="on", help=between)
    ranges = "record only within these NVTX ranges: NAME, DOMAIN@NAME, OUTER/INNER or regex:PATTERN; may be repeated"
    add("--nvtx-include", metavar="NAME", action="append", default=[], help=ranges)
    return parser


def _record(name: str) -> int:
    flags = vars(_parser(name).parse_args())
    words, out, plan_path, parts = (flags.pop(name) for name in ("command", "out", "plan", "finish"))
    ranges = tuple(flags.pop("nvtx_include"))
    options = Options(from_start=flags.pop("profile_from_start") == "on", nvtx_ranges=ranges, **flags)
    command = [] if parts else program_of(words, f"{name} --out {out}")
    destination = Destination.check(out)
    plan = None if plan_path is None else Plan.load(plan_path)
    if plan and (options.sanitizer or options.footprint):
        raise RecordError("--plan cannot go with --sanitizer or --footprint, whose route reorders no blocks.")
    engine, options = prepare(options)
    if plan and plan.rules:
        require_reordering(engine)
        destination = replace(destination, schedule=plan.schedule(), order_names=plan.order_names)
    if parts:
        engine = engine.as_it_ran(Path(parts), options, destination.schedule)
        outcomes = replace(destination, folder=Path(parts)).gather(engine, options)
        print(summarise(outcomes, options, engine.problem), file=sys.stderr)
        return 0
    check_command(command)
    job = destination.create(options)
    try:
        status = engine.run(job, command)
    finally:
        outcomes = destination.gather(engine, options)
    print(summarise(outcomes, options, engine.problem), file=sys.stderr)
    if plan and plan.rules:
        print(as_message(describe_use(plan, [outcome.counts for outcome in outcomes])), file=sys.stderr)
    return status


def main(name: str = "gridtrace-record") -> NoReturn:
    exit_with(lambda: _record(name))
