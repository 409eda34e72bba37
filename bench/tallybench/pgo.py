"""The whole cycle on real programs: train, merge, optimise, and time the result."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from tally.common import Command, Failure, run, run_all, say
from tallybench.builder import build
from tallybench.measure import (
    Setup,
    compare,
    duration,
    median_ratio,
    print_table,
    take_turns,
)
from tallybench.programs import PROGRAMS, Program, corpus

TRAINING_RUNS = 10
ROUNDS_PER_REPEAT = 6


@dataclass(frozen=True)
class Builder:
    """Builds one program with one toolchain: LLVM's tools, or gcc if None."""

    program: Program
    tools: Path | None
    folder: Path

    def build(self, name: str, *flags: str) -> Path:
        return build(self.program, self.tools, self.folder / name, *flags).executable

    def merge(self, tools: Path) -> Command:
        raw, merged = self.folder / "raw", self.folder / "merged.profdata"
        return (tools / "llvm-profdata", "merge", raw, "-o", merged)

    def cycle(self) -> Path:
        """Return the optimised program."""
        instrumented = self.build("instrumented", "-fprofile-generate")
        raw = f"LLVM_PROFILE_FILE={self.folder}/raw/%p.profraw"
        training: Command = ("env", raw, instrumented, *self.program.training)
        run_all([training] * TRAINING_RUNS, corpus())
        if not self.tools:
            return self.build("optimised", "-fprofile-use")
        run(*self.merge(self.tools))
        return self.build("optimised", "-fprofile-use=merged.profdata")


def _measure(setup: Setup, program: Program, scratch: Path) -> list[list[str]]:
    """One program's row of each table."""
    say(f"Building {program.name}")
    toolchains = {"stock": setup.stock, "tally": setup.tally, "gcc": None}
    builders = {n: Builder(program, t, scratch / n) for n, t in toolchains.items()}
    # Without a profile, Tally's clang is stock's.
    builds = {
        f"{name} plain": builders[name].build("plain") for name in ("stock", "gcc")
    }
    for name, builder in builders.items():
        builds[f"{name} use"] = builder.cycle()

    runs: dict[str, Command] = {n: (b, *program.timing) for n, b in builds.items()}
    if len({run(*command, cwd=corpus()) for command in runs.values()}) != 1:
        raise Failure(f"the builds of {program.name} give different output")
    rounds = take_turns(runs, corpus(), setup.repeat * ROUNDS_PER_REPEAT)
    merges = compare(
        {n: builders[n].merge(t) for n, t in toolchains.items() if t},
        scratch,
        setup.repeat,
    )

    def speed_up(name: str) -> float:
        plain = "gcc plain" if name == "gcc" else "stock plain"
        return median_ratio(rounds, plain, f"{name} use")

    stock, tally = merges["stock"].seconds, merges["tally"].seconds
    return [
        [duration(stock), duration(tally), f"{stock / tally:.1f}x"],
        [f"{speed_up(name):.2f}x" for name in toolchains],
    ]


def main(setup: Setup) -> None:
    results = {}
    for program in PROGRAMS:
        with tempfile.TemporaryDirectory() as scratch:
            results[program.name] = _measure(setup, program, Path(scratch))
    tables = {
        f"Merging {TRAINING_RUNS} training runs: CPU time": "Speed-up",
        "Optimised with the profile: speed-up over the same compiler's -O2": "gcc",
    }
    for index, (title, last) in enumerate(tables.items()):
        rows = [[name, *cells[index]] for name, cells in results.items()]
        print_table(title, ("Program", "Stock", "Tally", last), rows)
