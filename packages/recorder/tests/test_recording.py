"""What both routes do alike."""

import os
import signal

import pytest

GEMM = "_ZN2ns4gemmIfEEvPT_"
FIVE = "for blocks in range(1, 6): launch('ab'[blocks % 2], blocks)"
GRAPHS = """
capture(0, a=10, b=20); capture(1, b=30, c=40)
for _ in range(3): replay(0); launch('a', 7); replay(1)
"""
ROUND = [10, 20, 7, 30, 40]


@pytest.fixture(params=["spliced", "patched"])
def bench(request, bench):
    bench.route = request.param
    return bench


def test_records_each_block_with_its_sm_and_its_last_threads_end(bench):
    result = bench.record(f"launch('{GEMM}', 3, 2, threads=5, stream=4)")
    [rows] = bench.launches()
    assert [(row["bx"], row["by"], row["smid"]) for row in rows] == [(b % 3, b // 3, b % 4) for b in range(6)]
    assert {(row["global_end"] - row["global_start"], row["clock_end"] - row["clock_start"]) for row in rows} == {
        (500, 1000)
    }
    [line] = bench.lines("launch")
    shape = {"grid": "3x2x1", "threads": "5x1x1", "registers": "24", "blocks_per_sm": "2", "row_count": "6"}
    assert line.items() >= {**shape, "ends": bench.route, "kernel": "void ns::gemm<float>(float*)"}.items()
    assert bench.text().endswith("# end=complete\n")
    assert "recorded 1 launch (6 blocks, starts and ends) in run.csv" in result.stderr
    assert bench.files() == ["run.csv"]


def test_starts_only_has_no_end_columns(bench):
    bench.record("launch('k', 4)", "--starts-only", out="run.csv.gz")
    assert list(bench.launches("run.csv.gz")[0][0]) == "launch bx by bz smid clock_start global_start".split()


def test_leaves_input_output_arguments_and_status_alone(bench):
    program = "launch(); os.chdir('/'); print(input(), sys.argv[1:]); sys.exit(42)"
    result = bench.python(*bench.recording(program), "--out", "--", "-k", stdin="typed\n")
    assert (result.stdout, result.returncode) == ("typed ['--out', '--', '-k']\n", 42)
    assert bench.sizes() == [1]


@pytest.mark.parametrize(
    ("program", "flags", "sizes"),
    [
        (FIVE, ["-s", "1", "-c", "2"], [2, 3]),
        (FIVE, ["-k", "b", "-s", "1"], [3, 5]),
        (f"launch('{GEMM}', 1); launch('gemm2', 2)", ["-k", "gemm"], [1]),
        (f"launch('{GEMM}', 1); launch('gemm2', 2)", ["-k", r"regex:^gemm\d$"], [2]),
        (f"launch('{GEMM}', 1); launch('gemm2', 2)", ["-k", "regex:<float>"], [1]),
        ("launch(x=1); profiler(1); launch(x=2); profiler(0); launch(x=3)", ["--profile-from-start", "off"], [2]),
        ("launch(x=1); reset(); launch(x=2)", [], [1, 2]),
        ("launch(x=100_000); launch(x=2)", [], [100_000, 2]),
        (GRAPHS, [], ROUND * 3),
        (GRAPHS, ["-s", "1", "-c", "8"], (ROUND * 3)[1:9]),
        (GRAPHS, ["-k", "b"], [20, 30] * 3),
        (GRAPHS, ["--max-blocks", "137"], [*ROUND, 10, 20]),
    ],
)
def test_records_the_chosen_launches(bench, program, flags, sizes):
    bench.record(program, "-s", "0", *flags)
    assert bench.sizes() == sizes


def test_numbers_replays_and_keeps_eager_launches_out_of_graphs(bench):
    bench.record("capture(0, a=3); replay(0); replay(0); launch('a', 3)")
    places = [(line.get("like"), line.get("graph_node"), line.get("replay")) for line in bench.lines("launch")]
    assert places == [(None, "0", "0"), ("0", "0", "1"), (None, None, None)]


@pytest.mark.parametrize(
    ("program", "flags", "sentence"),
    [
        ("for _ in range(3003): launch()", ["-s", "0"], "3 the limit of 3,000 launches was reached"),
        ("launch('hang'); launch(stream=1)", [], "1 not seen to finish"),
        (FIVE, ["-k", "a"], "3 the name does not match"),
    ],
)
def test_says_what_it_left_out_in_the_dump_and_on_the_terminal(bench, program, flags, sentence):
    result = bench.record(program, *flags)
    assert f"# launches_left_out={sentence}" in bench.text()
    assert sentence.split(" ", 1)[1] in result.stderr


@pytest.mark.parametrize("name", ["SIGABRT", "SIGSEGV", "SIGTERM"])
def test_a_crash_keeps_what_had_finished(bench, name):
    number = signal.Signals[name]
    result = bench.record(f"launch(x=2); launch(x=3); launch('hang'); os.kill(os.getpid(), {number:d})")
    assert result.returncode == 128 + number
    assert bench.sizes() == [2, 3]
    assert bench.text().endswith("# end=interrupted\n")


UNTIL_WRITTEN = """
import glob
launch(x=2)
while not any('"rows"' in open(path).read() for path in glob.glob('*/*.log')): time.sleep(0.01)
print(os.getpid(), flush=True); time.sleep(60)
"""


@pytest.mark.parametrize(
    ("number", "target"), [(signal.SIGINT, "recorder"), (signal.SIGTERM, "recorder"), (signal.SIGKILL, "program")]
)
def test_a_signal_from_outside_keeps_what_had_finished(bench, number, target):
    recorder = bench.start(*bench.recording(UNTIL_WRITTEN))
    program = int(recorder.stdout.readline())
    os.kill(recorder.pid if target == "recorder" else program, number)
    recorder.communicate()
    assert (recorder.returncode, bench.files(), bench.sizes()) == (128 + number, ["run.csv"], [2])


def parts_of_killed_recorder(bench, program=UNTIL_WRITTEN, **variables):
    recorder = bench.start(*bench.recording(program), **variables)
    recorder.stdout.readline()
    os.killpg(recorder.pid, signal.SIGKILL)
    recorder.communicate()
    [parts] = bench.files()
    return parts


def test_finishing_leaves_the_users_own_files_in_the_folder(bench):
    parts = parts_of_killed_recorder(bench)
    (bench.folder / parts / "train.log").write_text("loss 0.3")
    assert bench.record("", "--finish", parts, out=f"{parts}/run.csv").returncode == 0
    assert sorted(os.listdir(bench.folder / parts)) == ["run.csv", "train.log"]
    assert bench.sizes(f"{parts}/run.csv") == [2]


@pytest.mark.parametrize("bench", ["spliced"], indirect=True)
def test_finishing_goes_by_the_self_test_of_the_killed_run(bench):
    parts = parts_of_killed_recorder(bench, UNTIL_WRITTEN.replace("rows", "ran"), MOCK_BAD_SPLICE="1")
    assert "the self-test failed" in bench.record("", "--finish", parts).stderr
    assert [line["unstamped"] for line in bench.lines("launch")] == ["self-test"]


def test_what_a_killed_recorder_left_becomes_a_dump(bench):
    parts = parts_of_killed_recorder(bench)
    assert "with other flags" in bench.record("", "--finish", parts, "--max-blocks", "9").stderr
    assert "not a folder that" in bench.record("", "--finish", ".").stderr
    assert bench.record("", "--finish", parts).returncode == 0
    assert (bench.files(), bench.sizes()) == (["run.csv"], [2])
    assert bench.text().endswith("# end=interrupted\n")


def test_each_rank_gets_a_file_and_a_fork_gets_none(bench):
    program = """
import subprocess
for rank in (0, 1):
    worker = f'from gpu import *; import os; launch(x={rank + 2}, device={rank}); os.fork() and os.wait()'
    subprocess.run([sys.executable, '-c', worker], env={**os.environ, 'RANK': str(rank)})
"""
    result = bench.record(program)
    assert bench.files() == ["run.rank0.csv", "run.rank1.csv"]
    assert (bench.sizes("run.rank0.csv"), bench.sizes("run.rank1.csv")) == ([2], [3])
    assert "# rank=1\n" in bench.text("run.rank1.csv")
    assert "gridtrace analyze --together run.rank0.csv run.rank1.csv" in result.stderr


def test_two_gpus_of_one_process_share_a_file(bench):
    bench.record("launch('a', 2); launch('b', 3, device=1)")
    assert bench.sizes() == [2, 3]
    assert [line["device_id"] for line in bench.lines("launch")] == ["0", "1"]


def test_moves_an_earlier_recording_aside_and_only_for_a_new_one(bench):
    for blocks in (2, 3, 4):
        result = bench.record(f"launch(x={blocks})")
    assert "The earlier run.csv is now run.csv.2." in result.stderr
    assert "no kernel was launched" in bench.record("").stderr
    assert {name: bench.sizes(name) for name in bench.files()} == {"run.csv": [4], "run.csv.1": [2], "run.csv.2": [3]}
