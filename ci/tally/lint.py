"""The linters, run on our own code and never on upstream's."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tally import patches
from tally.common import ROOT, Failure, cache, run, say
from tally.results import Results

RUFF = "ruff=0.16.9"
C_SUFFIXES = (".c", ".cpp", ".h")


def _ruff() -> Path:
    """Debian 12 has no ruff, so it comes from the PATH or from conda-forge."""
    if found := shutil.which("ruff"):
        return Path(found)
    prefix = cache() / "lint"
    if not (prefix / "bin/ruff").exists():
        if not shutil.which("micromamba"):
            raise Failure("the linters need ruff, or micromamba to install it with")
        run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", RUFF)
    return prefix / "bin/ruff"


def _own_files(interpreter: bytes, *suffixes: str) -> list[Path]:
    """The repository's files in one language, by suffix or by `#!` line."""
    files = [f for top in (".ci", "ci", "bench") for f in (ROOT / top).rglob("*")]
    return sorted(
        file
        for file in files
        if file.is_file()
        and (
            file.suffix in suffixes
            or re.match(rb"#!.*\b" + interpreter + b"\n", file.read_bytes())
        )
    )


def _run_all(results: Results, commands: dict[str, Sequence[str | Path]]) -> None:
    def passes(command: Sequence[str | Path]) -> bool:
        done = subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
        if done.returncode:
            say((done.stdout + done.stderr).decode(errors="replace"))
        return not done.returncode

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for name, passed in zip(
            commands, pool.map(passes, commands.values()), strict=True
        ):
            results.record(name, passed)


def lint(results: Results, state: Path) -> None:
    """Added files are checked in the work tree, with upstream's own settings."""
    tree = state / "llvm-project"
    added = [tree / path for path in patches.added_files(patches.load(ROOT))]
    added_c = [file for file in added if file.suffix in C_SUFFIXES]
    own_c = _own_files(b"cc", *C_SUFFIXES)
    python = _own_files(b"python3", ".py")
    python += [ROOT / f.relative_to(tree) for f in added if f.suffix == ".py"]
    typed = [f for f in python if not {"test", "tests"} & {*f.relative_to(ROOT).parts}]
    ruff = _ruff()
    commands: dict[str, Sequence[str | Path]] = {
        "ci/series check": [ROOT / "ci/series", "check"],
        "ruff check": [ruff, "check", *python],
        "ruff format": [ruff, "format", "--diff", *python],
        "mypy": ["/usr/bin/mypy", *typed],
        "shellcheck": ["shellcheck", *_own_files(b"bash", ".sh")],
        "clang-format": ["clang-format-22", "-n", "-Werror", *added_c, *own_c],
    }
    headers = "|".join(re.escape(f.name) for f in added_c if f.suffix == ".h")
    tidy = [
        "clang-tidy-22",
        "--quiet",
        # libstdc++ 12 warns about itself.
        "--extra-arg=-Wno-deprecated-declarations",
        "--warnings-as-errors=*",
        f"--config-file={tree / '.clang-tidy'}",
        f"--header-filter=/({headers})$",
    ]
    for file in added_c:
        path = file.relative_to(tree)
        if file.suffix == ".h":
            continue
        if path.parts[1] == "test":
            # Lit's inputs are in no build, and a program on its own needs no flags.
            how = ["--", "-std=c++20" if file.suffix == ".cpp" else "-std=gnu17"]
        elif path.parts[0] == "compiler-rt":
            how = ["--", *(f"-I{tree}/compiler-rt/{d}" for d in ("include", "lib"))]
        else:
            how = [f"-p={state}/llvm-build"]
        commands[f"clang-tidy {path}"] = [*tidy, file, *how]
    for file in own_c:
        how = ["--", "-isystem/usr/include/jsoncpp"]
        commands[f"clang-tidy {file.relative_to(ROOT)}"] = [*tidy, file, *how]
    _run_all(results, commands)
