"""Heap profiling: running, merging, showing and using a profile."""

import filecmp
import tempfile
from collections.abc import Mapping
from pathlib import Path

from tally.common import Command, Failure, run, run_all, say
from tallybench import heap_program
from tallybench.builder import build
from tallybench.measure import (
    Setup,
    compare,
    duration,
    median_ratio,
    print_table,
    take_turns,
)
from tallybench.programs import UNTUNED, corpus

RUNS = 10
ROUNDS_PER_REPEAT = 3
# The width of the generated program, and the walks of one run.
SIZES = {"Small": (10, 1000), "Large": (250, 1_000_000)}
FLAGS = (
    "-O2",
    "-gmlt",
    "-fdebug-info-for-profiling",
    "-fno-omit-frame-pointer",
    "-fno-optimize-sibling-calls",
)
PROFILE = "-fmemory-profile"


def _quietly(*command: str | Path) -> Command:
    """Output of gigabytes would be timed too if it were kept."""
    return ("sh", "-c", 'exec "$@" >/dev/null 2>&1', "sh", *command)


def _overheads(setup: Setup, folder: Path, *arguments: str | Path) -> list[str]:
    """The folder has the programs plain, stock and tally."""
    options = f"MEMPROF_OPTIONS=log_path={folder}/timed"
    plain = (folder / "plain", *arguments)
    commands: dict[str, Command] = {
        "plain": plain,
        "stock": ("env", options, folder / "stock", *arguments),
        "tally": ("env", options, folder / "tally", *arguments),
        "heaptrack": _quietly("heaptrack", "-o", folder / "timed", *plain),
    }
    rounds = []
    for _ in range(setup.repeat * ROUNDS_PER_REPEAT):
        rounds += take_turns(commands, corpus(), 1)
        for file in folder.glob("timed.*"):
            file.unlink()
    stock, tally, heaptrack = (
        median_ratio(rounds, n, "plain") for n in [*commands][1:]
    )
    cells = (f"{ratio:.2f}x" for ratio in (stock, tally, heaptrack))
    return [*cells, f"{(tally - 1) / (stock - 1):.2f}"]


def _build_generated(tools: Mapping[str, Path], folder: Path, width: int) -> None:
    heap_program.generate(folder, width)
    sources = ("graph.cpp", "main.cpp", "-pthread", "-Wl,--build-id")
    commands: list[Command] = [
        (tool / "clang++", *FLAGS, PROFILE, "-no-pie", *sources, "-o", name)
        for name, tool in tools.items()
    ]
    commands.append((tools["stock"] / "clang++", *FLAGS, *sources, "-o", "plain"))
    run_all(commands, folder)


def _tool_rows(
    tools: Mapping[str, Path], folder: Path, walks: int, repeat: int
) -> list[list[str]]:
    training = ("env", "MEMPROF_OPTIONS=log_path=raw", "./stock")
    run_all(((*training, f"{n}", f"{walks}", "1", "1000") for n in range(RUNS)), folder)
    raw = sorted(folder.glob("raw.*"))
    binary = "--profiled-binary=stock"
    run(tools["stock"] / "llvm-profdata", "merge", raw[0], binary, "-o=one", cwd=folder)

    plain = ("clang++", *FLAGS, "-c", "main.cpp")
    use = (
        *plain,
        "-fmemory-profile-use=one",
        "-mllvm=-memprof-ave-lifetime-cold-threshold=1",
    )
    steps: dict[str, tuple[str | Path, ...]] = {
        "Merge one run": ("llvm-profdata", "merge", raw[0], binary, "-o=merged"),
        f"Merge {RUNS} runs": ("llvm-profdata", "merge", *raw, binary, "-o=merged"),
        "Show, raw": ("llvm-profdata", "show", "--memory", raw[0], binary),
        "Show, indexed": ("llvm-profdata", "show", "--memory", "one"),
        "Compile, no profile": plain,
        "Compile": use,
        "Compile, salvaging": (*use, "-mllvm=-memprof-salvage-stale-profile"),
    }
    rows = []
    for step, (tool, *arguments) in steps.items():
        commands = {n: _quietly(t / tool, *arguments) for n, t in tools.items()}
        stock, tally = compare(
            commands, folder, 1 if "Show" in step else repeat
        ).values()
        times = (duration(stock.seconds), duration(tally.seconds))
        memory = (f"{cost.megabytes:.0f} MB" for cost in (stock, tally))
        rows.append([step, *times, f"{stock.seconds / tally.seconds:.1f}x", *memory])

    for name, path in tools.items():
        to_ir = ("-fno-ident", "-S", "-emit-llvm", f"-o{name}.ll")
        run(path / use[0], *use[1:], *to_ir, cwd=folder)
    if not filecmp.cmp(folder / "stock.ll", folder / "tally.ll", shallow=False):
        raise Failure("the annotations differ from stock's")
    return rows


def main(setup: Setup) -> None:
    tools = {"stock": setup.stock, "tally": setup.tally}
    times, costs = [], []
    for size, (width, walks) in SIZES.items():
        say(f"Building a {size.lower()} program")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            _build_generated(tools, folder, width)
            for threads in ("1", "2"):
                cells = _overheads(setup, folder, "1", f"{walks}", threads)
                times.append([size, threads, *cells])
            rows = _tool_rows(tools, folder, walks, setup.repeat)
            costs += [[size, *row] for row in rows]

    real = UNTUNED[0]
    say(f"Building {real.name}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build(real, setup.stock, folder / "plain", *FLAGS)
        build(real, setup.stock, folder / "stock", *FLAGS, PROFILE)
        build(real, setup.tally, folder / "tally", *FLAGS, PROFILE)
        times.append([real.name, "1", *_overheads(setup, folder, *real.timing)])
    print_table(
        "Heap profiling: CPU time over plain, and Tally's overhead over stock's",
        ("Program", "Threads", "Stock", "Tally", "heaptrack", "Overhead"),
        times,
    )
    print_table(
        "Heap profiles: CPU time and peak memory",
        (
            "Program",
            "Step",
            "Stock",
            "Tally",
            "Speed-up",
            "Stock memory",
            "Tally memory",
        ),
        costs,
    )
