"""A large real program: llvm-tblgen, optimised by LLVM's own recipe for PGO."""

import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from tally import upstream
from tally.common import CORES, Command, Failure, run, run_all, say, staged
from tallybench.measure import (
    Setup,
    children_seconds,
    print_table,
    side_by_side,
    workloads,
)

TRAINING = {
    "X86": ("instr-info", "dag-isel", "register-info", "asm-matcher"),
    "AMDGPU": ("instr-info", "register-info"),
}
# Other descriptions than it was trained on.
TIMING = {"AArch64": ("dag-isel", "instr-info"), "ARM": ("global-isel", "subtarget")}


def _source() -> Path:
    folder = workloads() / "llvm"
    if not folder.exists():
        wanted = ("llvm", "cmake", "third-party", "libc", ":!llvm/test")
        release = upstream.release(upstream.PRISTINE)
        with staged(folder) as scratch:
            tar = upstream.store().raw("archive", release, *wanted)
            run("tar", "-x", cwd=scratch, stdin=tar)
    return folder / "llvm"


def _jobs(tblgen: Path, work: Mapping[str, Sequence[str]]) -> list[Command]:
    source = _source()
    return [
        (
            *(tblgen, f"-gen-{table}", source / f"lib/Target/{target}/{target}.td"),
            *(f"-I{source}/include", f"-I{source}/lib/Target/{target}"),
            *("-o", f"{target}-{table}.inc"),
        )
        for target, tables in work.items()
        for table in tables
    ]


def _written(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.glob("*.inc")}


def _seconds(step: Callable[[], object]) -> float:
    start = children_seconds()
    step()
    return children_seconds() - start


class Cycle:
    """The stages of one toolchain."""

    def __init__(self, tools: Path, folder: Path) -> None:
        self.tools, self.folder = tools, folder
        self.raw, self.merged = folder / "raw", folder / "merged.profdata"
        self.tblgen = folder / "build/bin/llvm-tblgen"
        folder.mkdir()

    def build(self, setting: str) -> float:
        run(
            *("cmake", "--fresh", "-GNinja", "-S", _source(), "-B", "build", setting),
            f"-DCMAKE_C_COMPILER={self.tools}/clang",
            f"-DCMAKE_CXX_COMPILER={self.tools}/clang++",
            f"-DLLVM_PROFILE_DATA_DIR={self.raw}",
            *("-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"),
            *("-DLLVM_INCLUDE_TESTS=OFF", "-DLLVM_INCLUDE_BENCHMARKS=OFF"),
            "-DLLVM_TARGETS_TO_BUILD=",
            cwd=self.folder,
        )
        ninja = ("ninja", f"-j{CORES}", "-Cbuild", "llvm-tblgen")
        return _seconds(partial(run, *ninja, cwd=self.folder))

    def instrument(self) -> float:
        seconds = self.build("-DLLVM_BUILD_INSTRUMENTED=IR")
        # CMake's own test programs have run.
        shutil.rmtree(self.raw, ignore_errors=True)
        return seconds

    def train(self) -> float:
        return _seconds(partial(run_all, _jobs(self.tblgen, TRAINING), self.folder))

    def merge(self) -> float:
        merge = (self.tools / "llvm-profdata", "merge", self.raw, "-o", self.merged)
        return _seconds(partial(run, *merge))

    def optimise(self) -> float:
        return self.build(f"-DLLVM_PROFDATA_FILE={self.merged}")

    def use(self) -> float:
        return _seconds(partial(run_all, _jobs(self.tblgen, TIMING), self.folder))


def main(setup: Setup) -> None:
    stages = {
        "Instrumented build": (Cycle.instrument, 1),
        "Training": (Cycle.train, min(setup.repeat, 2)),
        "Merge": (Cycle.merge, setup.repeat),
        "Optimised build": (Cycle.optimise, 1),
        "Optimised run": (Cycle.use, setup.repeat),
    }
    rows = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        cycles = [Cycle(setup.stock, scratch / "a"), Cycle(setup.tally, scratch / "b")]
        for title, (stage, rounds) in stages.items():
            say(f"llvm-tblgen: {title.lower()}")
            times = [[stage(cycle) for cycle in cycles] for _ in range(rounds)]
            stock, tally = (min(each) for each in zip(*times, strict=True))
            rows.append([title, *side_by_side(stock, tally)])
        run_all(_jobs(setup.stock / "llvm-tblgen", TRAINING | TIMING), scratch)
        for cycle in cycles:
            if _written(cycle.folder) != _written(scratch):
                raise Failure(f"llvm-tblgen from {cycle.tools} gives different output")
    print_table("llvm-tblgen: CPU time", ("Stage", "Stock", "Tally", "Speed-up"), rows)
