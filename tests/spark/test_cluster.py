import gzip
import json
import random
from pathlib import Path

import pytest

CUT = ("--partitions", "3", "--share-bytes", "30011")


def write_lists(kind):
    """Three files of keys with repeats: a header and LF, a BOM and CRLF, and no last line end."""
    draw = random.Random(7)
    if kind == "int":
        pool = [str(draw.getrandbits(draw.choice([12, 32, 63])) * draw.choice([1, 1, -1])) for _ in range(4000)]
    else:
        pool = [f"k{draw.getrandbits(40):x} é\0"[: draw.randint(4, 16)] for _ in range(4000)]
    a, b, c = (draw.choices(pool, k=5000) for _ in range(3))
    Path("a").write_bytes(("id\n" + "\n".join(a) + "\n").encode())
    Path("b").write_bytes(("\ufeff" + "\r\n".join(b) + "\r\n\r\n").encode())
    Path("c").write_bytes("\n".join(c).encode())


def script(name, body):
    Path(name).write_text("#!/bin/bash\n" + body)
    Path(name).chmod(0o755)
    return str(Path(name).absolute())


@pytest.mark.parametrize("kind", ["int", "text"])
@pytest.mark.parametrize(
    "call",
    [
        "intersect a b c",
        "union a b",
        "diff a b c",
        "occurs twice a b",
        "occurs 2+ --per-file a b c",
        "count a b",
        "count --top 50 a b",
        "compare a b",
        "compare -c a b",
    ],
)
def test_each_command_equals_one_machine(jobs, kind, call):
    write_lists(kind)
    jobs.expect_same(*call.split(), "-t", kind, spark=CUT)


@pytest.mark.parametrize(("kind", "name"), [("blocked", "f.bloom"), ("counting", "folder")])
def test_a_filter_has_the_same_bytes(jobs, kind, name):
    write_lists("text")
    call = ["bloom", "build", "-n", "5000", "--kind", kind, "-i", "a", "b"]
    assert jobs.main([*call, *CUT, "-o", name]) == 0
    built = Path(name) if kind == "blocked" else Path(name, "part-00000")
    assert built.read_bytes() == jobs.alone(*call, "-o", "-").stdout


def test_ranges_cut_lines_and_crlf_pairs(jobs):
    Path("a").write_bytes(b"1\r\n22\r\n\r\n1\r\n3")
    jobs.expect_same("count", "a", spark=("--partitions", "2", "--share-bytes", "1", "--stats", "s"))
    stats = json.loads(Path("s").read_text())
    assert (stats["shares"], stats["inputs"][0]["rows_read"], stats["results"]) == (13, 4, 3)


def test_what_cannot_be_cut_goes_whole(jobs):
    rows = "n,key\n" + "".join(f'{n},"line {n % 70}\nand, more"\n' for n in range(200))
    Path("-a;$(b).csv").write_text(rows)
    Path("wide").write_text(rows.replace(",", "\t").replace("\nand", " and"), encoding="utf-16")
    Path("packed").write_bytes(gzip.compress(rows.encode()))
    call = ("count", "-f", "key", "--top", "all", "--", "-a;$(b).csv", "wide", "packed")
    jobs.expect_same(*call, spark=("--share-bytes", "100", "--stats", "s"))
    assert json.loads(Path("s").read_text())["shares"] == 3


def test_a_filter_records_its_fields(jobs):
    Path("a").write_text("x ,\n, x\n")
    call = ["bloom", "build", "a", "-n", "9", "-f", "1", "-f", "2", "--trim"]
    assert jobs.answer(*call) == jobs.alone(*call, "-o", "-").stdout
    jobs.alone(*call, "-o", "model")
    Path("joined").write_text("x\t\n\tx\n")
    assert jobs.answer("bloom", "build", "joined", "--like", "model") == Path("model").read_bytes()


def test_figures_may_go_to_standard_output(jobs, capsys):
    Path("a").write_text("1\n")
    assert jobs.answer("union", "a", "--stats", "-") == b"1\n"
    assert json.loads(capsys.readouterr().out)["results"] == 1


def test_the_version_is_the_commands(jobs, capsys):
    assert jobs.main(["--version"]) == 0
    assert capsys.readouterr().out.splitlines() == jobs.alone("--version").stdout.decode().splitlines()[:1]


def test_stored_sets_go_in_and_out(jobs):
    Path("a").write_text("".join(f"{n}\n" for n in range(0, 500_000, 7)))
    assert jobs.alone("union", "a", "-o", "a.roaring").returncode == 0
    assert jobs.main(["intersect", "a", "a.roaring", "-o", "both.roaring"]) == 0
    assert jobs.alone("union", *Path("both.roaring").glob("part-*.roaring")).stdout == Path("a").read_bytes()


def test_bad_input_fails_with_the_commands_own_message(jobs, capsys):
    Path("a").write_text("7\n" * 30_000 + "A17\n" + "8\n" * 100)
    status, output = jobs.start(*CUT, "union", "-t", "int", "a")
    assert (status, output.exists()) == (1, False)
    assert capsys.readouterr().err == jobs.alone("union", "-t", "int", "a").stderr.decode()
    jobs.expect_same("union", "-t", "int", "a", "--skip-invalid", spark=CUT)
    assert capsys.readouterr().err == jobs.alone("union", "-t", "int", "a", "--skip-invalid").stderr.decode()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("dedup a", "does not run on a cluster"),
        ("bloom build a", "give -n"),
        ("union -", "executors could read"),
        ("union a --top 3", "does not apply"),
        ("union a -o a", "new or empty directory"),
        ("union a --stats a", "--stats would overwrite a"),
        ("union a --partitions 5000", "at most 4096"),
    ],
)
def test_a_wrong_call_is_refused(jobs, capsys, call, message):
    Path("a").write_text("1\n")
    assert jobs.start(*call.split())[0] == 2
    assert message in capsys.readouterr().err
    assert list(Path().iterdir()) == [Path("a")]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("bloom build -n 2e9 a", "needs --memory 2567M"),
        ("union a --stats nowhere/s", "nowhere/s: cannot"),
        ("union a -o nowhere/out", "make it first"),
        ("union a --bitsieve /nowhere/bitsieve", "is not found"),
    ],
)
def test_what_must_fail_does_so_before_any_task(jobs, cluster, capsys, call, message):
    Path("a").write_text("1\n")
    cluster.setJobGroup(call, "")
    assert jobs.start(*call.split())[0] == 1
    assert message in capsys.readouterr().err
    assert not cluster.statusTracker().getJobIdsForGroup(call)


@pytest.mark.parametrize(
    ("after_survey", "message"),
    [
        ('rm "$0"', "has no bitsieve"),
        ("printf '#!/bin/sh\\necho bitsieve 9.9.9' >new; chmod +x new; mv new \"$0\"", "has 'bitsieve 9.9.9'"),
        ("echo 2 >>a", "not the file that the job began with"),
    ],
)
def test_an_executor_that_differs_is_named(jobs, capsys, after_survey, message):
    Path("a").write_text("1\n")
    program = script("engine", f'"{jobs.native}" "$@" || exit\nif [[ $2 == *survey* ]]; then {after_survey}; fi')
    status, output = jobs.start("--bitsieve", program, "union", "a")
    assert (status, output.exists()) == (1, False)
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(("step", "kind"), [("map", "int"), ("reduce", "text")])
def test_a_killed_executor_changes_nothing(jobs, step, kind):
    """The second task of this step does its work, and then kills the executor that started it."""
    write_lists(kind)
    program = script(
        "engine",
        f""""{jobs.native}" "$@" || exit
        [[ $2 == *'"{step}"'* ]] || exit 0
        mkdir first 2>/dev/null && exit 0
        mkdir killed 2>/dev/null || exit 0
        for ((pid = PPID; pid > 1; pid = $(cut -d' ' -f4 /proc/$pid/stat))); do
          if grep -q CoarseGrainedExecutorBackend /proc/$pid/cmdline; then kill -9 $pid; echo $pid >killed/pid; exit; fi
        done""",
    )
    jobs.expect_same("count", "-t", kind, "a", "b", "c", spark=(*CUT, "--bitsieve", program))
    assert not Path("/proc", Path("killed/pid").read_text().strip()).exists()
