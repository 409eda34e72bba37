"""The linters, run on our own code and never on upstream's."""

import re
import shutil
from pathlib import Path

from tally import patches
from tally.build import Build
from tally.common import ROOT, Command, Failure, cache, run
from tally.results import Results

# The linters that Debian 12 lacks.
CONDA_VERSIONS = {"ruff": "0.16.9", "actionlint": "1.7.12"}
C_SUFFIXES = (".c", ".cpp", ".h")


def _linter(name: str) -> Path:
    """A linter from the PATH, or else from conda-forge."""
    if found := shutil.which(name):
        return Path(found)
    prefix = cache() / "linters" / name
    if not (prefix / "bin" / name).exists():
        if not shutil.which("micromamba"):
            raise Failure(f"the linters need {name}, or micromamba to install it with")
        package = f"{name}={CONDA_VERSIONS[name]}"
        run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", package)
    return prefix / "bin" / name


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


def lint(results: Results, build: Build) -> None:
    """Added files are checked in the work tree, with upstream's own settings."""
    tree = build.state / "llvm-project"
    added = [tree / path for path in patches.added_files(patches.load(ROOT))]
    added_c = [file for file in added if file.suffix in C_SUFFIXES]
    own_c = _own_files(b"cc", *C_SUFFIXES)
    python = _own_files(b"python3", ".py")
    python += [ROOT / f.relative_to(tree) for f in added if f.suffix == ".py"]
    typed = [f for f in python if not {"test", "tests"} & {*f.relative_to(ROOT).parts}]
    ruff = _linter("ruff")
    commands: dict[str, Command] = {
        "ci/series check": [ROOT / "ci/series", "check"],
        "ruff check": [ruff, "check", *python],
        "ruff format": [ruff, "format", "--diff", *python],
        "mypy": ["/usr/bin/mypy", *typed],
        "shellcheck": ["shellcheck", *_own_files(b"bash", ".sh")],
        "actionlint": [_linter("actionlint"), *ROOT.glob(".github/workflows/*")],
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
            how = [f"-p={build.state}/llvm-build"]
        commands[f"clang-tidy {path}"] = [*tidy, file, *how]
    for file in own_c:
        how = ["--", "-isystem/usr/include/jsoncpp"]
        commands[f"clang-tidy {file.relative_to(ROOT)}"] = [*tidy, file, *how]
    results.run_all(commands)
