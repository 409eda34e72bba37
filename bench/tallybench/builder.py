"""Building a real program with one of the toolchains."""

from dataclasses import dataclass
from pathlib import Path

from tally.common import Command, run, run_all
from tallybench.programs import Program


@dataclass(frozen=True)
class Build:
    executable: Path
    code_bytes: int


def _code_bytes(files: list[Path]) -> int:
    rows = (line.split() for line in run("size", "-A", *files).splitlines())
    return sum(int(row[1]) for row in rows if row and row[0] == b".text")


def compile_options(program: Program) -> Command:
    includes = (f"-I{program.tree()}", f"-I{program.tree()}/include")
    return ("-w", *includes, *program.flags, *["-fPIC"] * program.shared)


def build(
    program: Program,
    tools: Path | None,
    output: Path,
    *flags: str,
    cached: bool = False,
) -> Build:
    """Build at -O2 with LLVM's `tools`, or with gcc if None.

    If `cached`, a later build in the same folder reuses the objects that it can.
    """
    sources = program.sources()
    cxx = any(source.suffix != ".c" for source in sources)
    names = ("g++", "clang++") if cxx else ("gcc", "clang")
    compiler: Command = (tools / names[1] if tools else names[0], "-O2", *flags)
    options = compile_options(program)
    folder = output.parent
    folder.mkdir(exist_ok=True)
    ccache = ("env", f"CCACHE_DIR={folder}/ccache", "ccache") * cached
    run_all(
        ((*ccache, *compiler, *options, "-c", source) for source in sources), folder
    )

    # gcc finds a profile by the object's name, so every build uses the same.
    inputs = [folder / f"{source.stem}.o" for source in sources]
    images = [output]
    if program.shared:
        *objects, driver = inputs
        images.append(output.with_name(f"{output.name}.so"))
        run(*compiler, "-shared", *objects, "-o", images[-1])
        inputs = [driver, images[-1]]
    run(*compiler, *inputs, "-lm", "-pthread", "-o", output)
    return Build(output, _code_bytes(images))
