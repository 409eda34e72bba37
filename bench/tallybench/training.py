"""What instrumentation costs real programs: run time, compile time, size and counts."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from tally.common import Command, Failure, run, say
from tallybench.builder import Build, build, compile_options
from tallybench.measure import Setup, median_ratio, print_table, take_turns
from tallybench.programs import PROGRAMS, UNTUNED, Program, corpus

ROUNDS_PER_REPEAT = 6
GENERATE = "-fprofile-generate"
COLUMNS = ("Stock", "Stock atomic", "Tally", "Tally single", "gcc")


def _build_all(setup: Setup, program: Program, scratch: Path) -> dict[str, Build]:
    say(f"Building {program.name}")
    atomic = (GENERATE, "-fprofile-update=atomic")
    # Without a profile, Tally's clang is stock's.
    variants = {
        "Stock": (setup.stock, (GENERATE,)),
        "plain": (setup.stock, ()),
        "Tally": (setup.tally, (GENERATE,)),
        "Tally single": (setup.tally, (GENERATE, "-fprofile-update=single")),
        "Stock atomic": (setup.stock, atomic),
        "gcc": (None, (GENERATE,)),
        "gcc plain": (None, ()),
    }
    if program.threaded:
        variants["Tally atomic"] = (setup.tally, atomic)
    return {
        name: build(program, tools, scratch / str(number) / "program", *flags)
        for number, (name, (tools, flags)) in enumerate(variants.items())
    }


def _command(program: Program, built: Build) -> Command:
    name = f"LLVM_PROFILE_FILE={built.executable.parent}/raw/%m.profraw"
    return ("env", name, built.executable, *program.timing)


def _overheads(setup: Setup, program: Program, builds: dict[str, Build]) -> list[str]:
    runs = {name: _command(program, built) for name, built in builds.items()}
    if len({run(*command, cwd=corpus()) for command in runs.values()}) != 1:
        raise Failure(f"the builds of {program.name} give different output")
    rounds = take_turns(runs, corpus(), setup.repeat * ROUNDS_PER_REPEAT)
    plain = {name: "gcc plain" if name == "gcc" else "plain" for name in COLUMNS}
    return [f"{median_ratio(rounds, n, plain[n]) - 1:+.0%}" for n in COLUMNS]


def _total_count(setup: Setup, built: Build) -> int:
    (raw,) = (built.executable.parent / "raw").iterdir()
    summary = run(setup.tally / "llvm-profdata", "show", raw)
    return int(re.findall(rb"Total count: (\d+)", summary)[0])


def _counts_lost(setup: Setup, builds: dict[str, Build]) -> list[str]:
    """Every build has run equally often."""
    pairs = [(builds[name], builds[f"{name} atomic"]) for name in ("Stock", "Tally")]
    kept = (_total_count(setup, a) / _total_count(setup, b) for a, b in pairs)
    return [f"{1 - share:z.4%}" for share in kept]


def _compile_ratio(setup: Setup, program: Program, scratch: Path) -> float:
    """Tally's time over stock's, for the program's largest sources."""
    sources = sorted(program.sources(), key=lambda source: source.stat().st_size)
    flags = (*compile_options(program), "-O2", GENERATE, "-c", *sources[-2:])
    compilers = {"Stock": setup.stock, "Tally": setup.tally}
    commands = {name: (tools / "clang", *flags) for name, tools in compilers.items()}
    return median_ratio(take_turns(commands, scratch, setup.repeat), "Tally", "Stock")


def main(setup: Setup) -> None:
    times, costs, losses = [], [], []
    for program in (*PROGRAMS, *UNTUNED):
        with tempfile.TemporaryDirectory() as scratch:
            builds = _build_all(setup, program, Path(scratch))
            if program.threaded:
                name = f"{program.name}, two workers"
                threaded = replace(program, timing=program.threaded)
                times.append([name, *_overheads(setup, threaded, builds)])
                losses.append([name, *_counts_lost(setup, builds)])
            times.append([program.name, *_overheads(setup, program, builds)])
            compile_ratio = _compile_ratio(setup, program, Path(scratch))
        stock, tally = builds["Stock"], builds["Tally"]
        plain = builds["plain"].code_bytes
        costs.append(
            [
                program.name,
                f"{compile_ratio - 1:+.0%}",
                f"{stock.code_bytes / plain:.2f}x",
                f"{tally.code_bytes / plain:.2f}x",
            ]
        )
    print_table(
        "Training: CPU time over the same compiler's plain -O2",
        ("Program", *COLUMNS),
        times,
    )
    print_table(
        "Counts lost, against -fprofile-update=atomic",
        ("Program", "Stock", "Tally"),
        losses,
    )
    print_table(
        "Instrumented builds: compile time over stock's, and code size over plain -O2",
        ("Program", "Compile time", "Stock size", "Tally size"),
        costs,
    )
