"""What the program sees of a recording with spliced kernels: nothing."""

import pytest

IMPORTS = "from gpu import *\nfrom gridtrace_recorder import *"
SMS = [0, 1, 2, 3, 0, 1]


def results(bench, program, *flags, **variables):
    result = bench.record(f"out = array(6)\n{program}\nprint(list(out))", "-s", "0", *flags, **variables)
    assert result.stdout == bench.python("-c", f"from gpu import *\nout = array(6)\n{program}\nprint(list(out))").stdout
    return result


def causes(bench):
    return [line.get("unstamped") for line in bench.lines("launch")]


@pytest.mark.parametrize(
    "program", ["launch(x=6, out=out)", "launch_from_buffer('k', 6, out)", "capture(0, out, k=6); replay(0)"]
)
def test_a_kernel_gets_its_arguments(bench, program):
    assert results(bench, program).stdout == f"{SMS}\n"
    assert bench.sizes() == [6]


def test_a_launch_holds_its_blocks_on_one_axis_with_its_copies(bench):
    bench.record("launch(x=3); copy_to_host(5); capture(0, a=2); replay(0)")
    [copy], launches = bench.lines("copy"), bench.lines("launch")
    for line, rows in zip(launches, bench.launches()):
        assert (int(line["start"]) + 1000, int(line["end"]) - 1000) == (rows[0]["global_start"], rows[-1]["global_end"])
    assert (copy["copy"], copy["bytes"], int(copy["start"])) == ("device-to-host", "20", int(launches[0]["end"]) + 100)
    assert int(launches[0]["issued"]) < int(copy["issued"]) < int(launches[1]["issued"])


def test_a_changed_attribute_reaches_the_copy_and_a_failed_launch_still_fails(bench):
    program = """
print(launch(x=1), launch(x=2, shared=99_000))
driver.cuFuncSetAttribute(kernel('k', 0, 0), 8, 99_000)
print(launch(x=3, shared=99_000))"""
    result = results(bench, program)
    assert result.stdout.startswith("0 1\n0\n")
    assert bench.sizes() == [1, 3]
    assert "Left out" not in result.stderr


def test_kernels_of_one_name_each_get_their_own_copy(bench):
    program = """
from gridtrace_recorder.engine import *
from gridtrace_recorder.log import read_logs
from gridtrace_recorder.session import attached_engine
engine, options = attached_engine(Options(launch_skip=0))
use(0); kernel('k', 0, 1); kernel('k', 0, 2)
with engine.running(Job(Path.cwd(), options)):
    for variant in (1, 2, 1): launch(variant=variant)
first, second, third = (call.launches[0] for call in read_logs(Path.cwd(), options.file_rows)[0].calls)
print(first.kernel.code == third.kernel.code != second.kernel.code, first.unstamped, second.unstamped)"""
    assert bench.python("-c", f"from gpu import *{program}").stdout == "True None None\n"


@pytest.mark.parametrize(
    ("change", "sizes"),
    [
        ("set_node(0, 1, 'c', 6, out)", [2, 3, 2, 6, 2, 6]),
        ("update(0, out, a=2, b=6)", [2, 3, 2, 6, 2, 6]),
        ("update(0, out, a=2, b=3)", [2, 3, 2, 3, 2, 3]),
    ],
)
def test_a_graph_follows_its_updates(bench, change, sizes):
    assert "[0, 1, 2" in results(bench, f"capture(0, a=2, b=3); replay(0); {change}; replay(0); replay(0, 5)").stdout
    assert bench.sizes() == sizes


def test_a_graph_whose_change_cannot_be_followed_runs_untouched(bench):
    result = results(bench, "capture(0, out, a=2, b=6); disable_node(0, 1); replay(0)")
    assert causes(bench) == ["graph-updates"]
    assert "Left out" not in result.stderr


@pytest.mark.parametrize(
    ("program", "variables", "expected", "sentence"),
    [
        (
            "launch('constant', 6, out=out); launch()",
            {},
            ["constants", None],
            "1 launch of constant without blocks: it reads __constant__",
        ),
        (
            "import os; os.environ['MOCK_NO_CLONE'] = '1'; capture(0, out, a=6); replay(0); launch()",
            {},
            ["graph", None],
            "of a without blocks: its graph",
        ),
        ("launch(x=6, out=out)", {"MOCK_AMPERE": "1"}, ["architecture"], "spliced only on Hopper (sm_90). --sanitizer"),
        ("launch(x=6, out=out)", {"MOCK_BAD_SPLICE": "1"}, ["self-test"], "the spliced kernel gave another result"),
        ("launch(x=6, out=out)", {"MOCK_FULL": "1"}, ["no-room"], "try a lower --max-blocks"),
    ],
)
def test_what_cannot_be_spliced_keeps_its_time_and_is_named(bench, program, variables, expected, sentence):
    assert sentence in results(bench, program, **variables).stderr
    assert causes(bench) == expected
    first = bench.lines("launch")[0]
    assert (int(first["end"]) - int(first["start"]), first["row_count"]) == (6 * 1200 + 1000, "0")


def test_launches_past_the_block_limit_keep_their_times(bench):
    bench.record("for blocks in (3, 9, 4, 2, 1): launch(x=blocks)", "-s", "0", "--max-blocks", "8")
    assert causes(bench) == [None, "too-large", None, "over-limit", "over-limit"]


def test_the_host_and_the_gpus_serial_number_are_not_in_the_dump(bench):
    bench.record("launch(); launch(device=1)")
    gpus = bench.lines("device_id")
    assert gpus[0]["uuid"] != gpus[1]["uuid"]
    assert "a0a0" not in bench.text() and "host" not in bench.text() and str(bench.folder) not in bench.text()


@pytest.mark.parametrize("in_process", [False, True])
def test_a_marked_step_does_not_wait_for_the_splicing(bench, in_process):
    step = "launch('a', 2); launch('b', 2, 3); replay(0)"
    count = "driver.mockPreparations()"
    marked = (
        f"before = {count}; driver.cuFuncSetAttribute(kernel('a', 0, 0), 8, 99_000); {step}; print({count} - before)"
    )
    warm_up = f"capture(0, c=4); {step}"
    if in_process:
        program = f"{IMPORTS}\nattach(); {warm_up}\nwith record('run.csv'): {marked}"
        result = bench.python("-c", program)
    else:
        result = bench.record(f"{warm_up}; push('step'); {marked}", "--nvtx-include", "step")
    assert (result.stdout, bench.sizes()) == ("0\n", [2, 6, 4])
