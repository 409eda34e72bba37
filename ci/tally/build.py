"""Build the toolchain into build/bin. See docs/building.md."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tally.common import (
    CORES,
    HUGE_PAGES,
    ROOT,
    Failure,
    cache,
    lock_cache,
    run,
    run_main,
    say,
)
from tally.series import kind_parser, state_folder

GIB = 1 << 30
# Free space needed to start: for a first build of its kind, and for a later one.
FIRST_BUILD_SPACE = 12 * GIB
REBUILD_SPACE = GIB
# With less than this left, a failed build is put down to the disk.
FULL_DISK = GIB // 4


@dataclass(frozen=True)
class Build:
    """One configuration of the top-level CMakeLists.txt."""

    folder: Path
    full: bool = False
    source: Path | None = None
    assertions: bool = False
    settings: Sequence[str] = ()

    @property
    def state(self) -> Path:
        return state_folder(self.full, self.source)

    def make(self, target: str) -> None:
        if not self.full:
            install_packages("quick")
        self.folder.mkdir(parents=True, exist_ok=True)
        first = not (self.state / "llvm-build").exists()
        require_space(cache(), FIRST_BUILD_SPACE if first else REBUILD_SPACE)
        require_space(self.folder, REBUILD_SPACE)
        run(
            "cmake",
            "--fresh",
            "-GNinja",
            f"-S{ROOT}",
            f"-B{self.folder}",
            f"-DPython3_EXECUTABLE={sys.executable}",
            f"-DTALLY_FULL={'ON' if self.full else 'OFF'}",
            f"-DTALLY_ASSERTIONS={'ON' if self.assertions else 'OFF'}",
            f"-DTALLY_SOURCE={self.source.resolve() if self.source else ''}",
            *self.settings,
        )
        self.ninja(self.folder, target)

    def ninja(self, folder: Path, *targets: str) -> None:
        env = HUGE_PAGES | os.environ
        # One job a core: Ninja's default of two more only adds memory pressure.
        jobs = env.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(CORES))
        if subprocess.call(["ninja", f"-j{jobs}", "-C", folder, *targets], env=env):
            require_space(cache(), FULL_DISK)
            require_space(self.folder, FULL_DISK)
            raise Failure(
                "the build failed, as shown above. It resumes when run again."
            )


def install_packages(*purposes: str) -> None:
    if subprocess.call([ROOT / "ci/packages", *purposes]):
        raise Failure("could not install the packages that are needed")


def require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise Failure(
            f"the disk that holds {folder} is too full: {free / GIB:.1f} GiB is free, "
            f"and the build needs {max(needed, REBUILD_SPACE) // GIB} GiB.\n"
            "Make room and run this again, or move the cache with TALLY_CACHE=DIR."
        )


def prove(bin_folder: Path) -> None:
    """Train, merge and optimise a small program, and check each result."""
    clang = (bin_folder / "clang", "-O2", ROOT / "ci/proof.c")
    env = {k: v for k, v in os.environ.items() if k != "LLVM_PROFILE_FILE"}
    with tempfile.TemporaryDirectory() as name:

        def step(*command: str | Path) -> bytes:
            return run(*command, cwd=Path(name), env=env)

        step(*clang, "-fprofile-generate=raw", "-o", "training")
        expected = step("./training")
        step(bin_folder / "llvm-profdata", "merge", "raw", "-o", "merged.profdata")
        use = (*clang, "-fprofile-use=merged.profdata", "-Werror")
        step(*use, "-o", "optimised")
        if step("./optimised") != expected:
            raise Failure("the optimised program prints a different result")
        if b'"function_entry_count", i64 1000}' not in step(
            *use, "-S", "-emit-llvm", "-o", "-"
        ):
            raise Failure("the profile did not reach the optimiser")
    say("Trained, merged and optimised a test program")


def make_toolchain(build: Build) -> None:
    start = time.monotonic()
    build.make("toolchain")
    prove(build.folder / "bin")
    minutes, seconds = divmod(int(time.monotonic() - start), 60)
    say(f"The toolchain is in {build.folder / 'bin'} ({minutes} min {seconds} s)")


def build_parser() -> argparse.ArgumentParser:
    """The options that choose and configure a build."""
    parser = kind_parser()
    parser.add_argument(
        "-D",
        dest="settings",
        action="append",
        default=[],
        type="-D{}".format,
        metavar="NAME=VALUE",
        help="set a variable of CMakeLists.txt",
    )
    return parser


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="ci/build", description=__doc__, parents=[build_parser()]
    )
    add = parser.add_argument
    add("--assertions", action="store_true", help="in the series' files; all if full")
    args = parser.parse_args()
    lock_cache()
    make_toolchain(
        Build(ROOT / "build", args.full, args.source, args.assertions, args.settings)
    )


if __name__ == "__main__":
    run_main(main)
