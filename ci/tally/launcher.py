"""The quick build's compiler launcher: reuse Debian's object, or else compile.

Usage: launcher.py ROOT REFERENCE COMPILER ARGUMENT...

ROOT and REFERENCE each hold `llvm-project` and `llvm-build`. REFERENCE is the
tree that Debian compiled (see reference.py). An object is reused only if its
command, and every file that it reads under ROOT, is the same in both. A stale
object is a silent miscompile, so whatever is not known to be equal differs.

A source that differs is compiled with assertions while ROOT/assertions says ON.
Compiles go through ccache, or the CMake list in ROOT/own-launcher if it has one.

This runs once for each object, from a copy in the cache, so it imports nothing
of ours and little else.
"""

import json
import os
import re
import subprocess
import sys
from functools import cache

# Assertions change the layout of a class that these share with Debian's objects.
WITHOUT_ASSERTIONS = (
    "/AMDGPUTargetMachine.cpp",  # The schedulers
    "/CoverageMapping.cpp",  # mcdc::TVIdxBuilder
    "/CoverageMappingGen.cpp",  # The same
)


@cache
def read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as stream:
            return stream.read()
    except FileNotFoundError:
        return None


def prerequisites(depfile: bytes) -> list[str]:
    """The files that a Make-style dependency file lists."""
    listed = os.fsdecode(depfile).replace("\\\n", " ").partition(": ")[2]
    words = re.findall(r"(?:\\.|\S)+", listed)
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words]


def without(arguments: list[str], *options: str) -> list[str]:
    """Remove each of the options, with its value."""
    kept = list(arguments)
    for option in options:
        at = kept.index(option)
        del kept[at : at + 2]
    return kept


class Comparison:
    """Compares the files of a build with their twins in the reference."""

    def __init__(self, root: str, reference: str) -> None:
        self.root = root + "/"
        self.reference = reference + "/"

    def twin(self, text: str) -> str:
        return text.replace(self.root, self.reference)

    def recipe(self, output: str) -> dict[str, list[str]]:
        """How the reference makes an output, or nothing if that is not known."""
        stored = read(self.twin(os.path.abspath(output)) + ".recipe")
        return dict(json.loads(stored or "{}"))

    def same_file(self, path: str) -> bool:
        path = os.path.abspath(path)
        if not path.startswith(self.root):
            return path.startswith("/usr/")
        expected = read(self.twin(path))
        if expected is not None:
            return read(path) == expected
        return self.same_table(path)

    def same_table(self, path: str) -> bool:
        """Judge TableGen output that Debian does not ship by how it is made."""
        recipe = self.recipe(path)
        depfile = read(recipe["depfile"][0]) if recipe else None
        if depfile is None:
            return False
        command = recipe["command"][0].replace(self.reference, self.root)
        if os.fsencode(command) not in (read("build.ninja") or b""):
            return False
        sources = [s.replace(self.reference, self.root) for s in recipe["sources"]]
        return all(map(self.same_file, sources + prerequisites(depfile)))


def reuse(comparison: Comparison, command: list[str]) -> bool:
    """Write the command's object and depfile without compiling, if that is safe."""
    output = command[command.index("-o") + 1]
    depfile = command[command.index("-MF") + 1]
    recipe = comparison.recipe(output)
    plain = [word for word in without(command, "-MT", "-MF") if word != "-MD"]
    if recipe.get("command") != [comparison.twin(word) for word in plain]:
        return False
    scan = ["-M" if word == "-MD" else word for word in without(command, "-o")]
    if subprocess.run(scan, capture_output=True, check=False).returncode:
        return False
    listed = prerequisites(read(depfile) or b"")
    if not listed or not all(map(comparison.same_file, listed)):
        return False
    with open(output, "wb") as stream:
        subprocess.run(["ar", "p", *recipe["member"]], stdout=stream, check=True)
    return True


def compile_object(root: str, command: list[str]) -> int:
    if own := read(root + "/own-launcher"):
        return subprocess.call([*own.split(b";"), *command])
    # Keeps the objects of both settings of ROOT/assertions.
    kept = {"CCACHE_DIR": os.path.dirname(root) + "/ccache"}
    return subprocess.call(["ccache", *command], env=os.environ | kept)


def main() -> int:
    root, reference, *command = sys.argv[1:]
    comparison = Comparison(root, reference)
    also_read = [__file__]
    source = command[command.index("-c") + 1]
    if not comparison.same_file(source) and not source.endswith(WITHOUT_ASSERTIONS):
        switch = root + "/assertions"
        also_read.append(switch)
        if (read(switch) or b"").strip() == b"ON":
            command.append("-UNDEBUG")
    if not reuse(comparison, command):
        status = compile_object(root, command)
        if status:
            return status
    with open(command[command.index("-MF") + 1], "r+") as depfile:
        listed = depfile.read().rstrip()
        depfile.seek(0)
        print(listed, *(path.replace(" ", "\\ ") for path in also_read), file=depfile)
    return 0


if __name__ == "__main__":
    sys.exit(main())
