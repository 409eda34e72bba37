"""The reference that the quick build's launcher compares with.

It is Debian's tree, configured with the quick build's own options but never
built. Debian's generated headers replace the ones that CMake wrote, and beside
each output that may be reused stands a `.recipe` file: its command, and the
archive member that holds it.
"""

import argparse
import json
import re
import shlex
import shutil
from collections import defaultdict
from pathlib import Path

from tally import upstream
from tally.common import Failure, run, run_main, say
from tally.git import Git
from tally.launcher.dependencies import value

STOCK = Path("/usr/lib/llvm-22")
PACKAGES = ("llvm-22-dev", "libclang-22-dev", "liblld-22-dev", "libclang-rt-22-dev")
FOLDERS = ("llvm", "clang", "lld", "cmake", "third-party", "libc", "libunwind")
HEADER_FOLDERS = {
    "llvm": "include",
    "clang": "tools/clang/include",
    "lld": "tools/lld/include",
}
# Debian's TableGen and runtimes stand in for these without being compared.
TAKEN_AS_GIVEN = (
    "cmake/Modules/LLVMVersion.cmake",
    "llvm/lib/TableGen",
    "llvm/utils/TableGen",
    "clang/utils/TableGen",
)
USE_FULL = "The quick build cannot use Debian's objects. Run `ci/build --full`."

# What the launcher must know about an output.
Recipe = dict[str, list[str]]


def check_packages() -> None:
    for package in PACKAGES:
        found = run("dpkg-query", "-W", "-f=${Version}", package).decode()
        if found != upstream.DEBIAN_VERSION:
            raise Failure(
                f"{package} is {found}, not {upstream.DEBIAN_VERSION}.\n{USE_FULL}"
            )


def check_tree(tree: Path) -> None:
    stock = upstream.release(upstream.DEBIAN)
    changed = Git(tree)("diff", "--name-only", stock, "--", *TAKEN_AS_GIVEN)
    if changed:
        raise Failure(f"{changed.split()[0]} differs from LLVM 22.1.8.\n{USE_FULL}")


def check_abi(build: Path) -> None:
    name = "include/llvm/Config/abi-breaking.h"
    if (build / name).read_bytes() != (STOCK / name).read_bytes():
        raise Failure(f"{build / name} differs from {STOCK / name}.\n{USE_FULL}")


def locate(archive: Path, objects: list[str]) -> dict[str, list[str]]:
    """The archive, offset and size of those of a library's objects that it holds.

    An archive keeps no folders, so a name that occurs twice is known by its place,
    and only if the archive lists exactly these objects in this order.
    """
    rows = [line.split() for line in run("ar", "tvO", archive).decode().splitlines()]
    members = [row[-2] for row in rows]
    places = [[str(archive), str(int(row[-1], 16)), row[2]] for row in rows]
    names = [Path(path).name for path in objects]
    if names == members:
        return dict(zip(objects, places, strict=True))
    return {
        path: places[members.index(name)]
        for path, name in zip(objects, names, strict=True)
        if members.count(name) == names.count(name) == 1
    }


def _object_recipes(build: Path) -> dict[str, Recipe]:
    libraries: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for step in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(step["command"])
        output = value(words, "-o")
        if library := re.search(r"CMakeFiles/(?:obj\.)?([^/]+)\.dir/", output):
            libraries[library[1]][output] = words
    return {
        output: {"command": commands[output], "member": member}
        for name, commands in libraries.items()
        if (archive := STOCK / f"lib/lib{name}.a").exists()
        for output, member in locate(archive, list(commands)).items()
    }


def _table_recipes(build: Path) -> dict[str, Recipe]:
    # One run of TableGen can write several files, and compdb names only the first.
    rules = (build / "build.ninja").read_text()
    tables = re.findall(r"(?m)^build ((?:\S+\.inc )+)\|.*: CUSTOM_COMMAND", rules)
    outputs = {names[0]: names for names in map(str.split, tables)}
    recipes = {}
    for step in json.loads(run("ninja", "-t", "compdb", "CUSTOM_COMMAND", cwd=build)):
        if table := re.search(r"/\w+-tblgen .*? -o \S+", step["command"]):
            first, words = step["output"], shlex.split(step["command"])
            for output in outputs.get(first, [first]):
                recipes[output] = {
                    "command": [table[0]],
                    "sources": [word for word in words if word.endswith(".td")],
                    "depfile": [first + ".d"],
                }
    return recipes


def _write_recipes(build: Path) -> None:
    for output, recipe in (_table_recipes(build) | _object_recipes(build)).items():
        file = build / f"{output}.recipe"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(recipe))


def _take_generated_headers(source: Path, build: Path) -> None:
    for project, generated in HEADER_FOLDERS.items():
        for header in (STOCK / "include" / project).glob("**/*.*"):
            name = header.relative_to(STOCK / "include")
            if not (source / project / "include" / name).exists():
                (build / generated / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(header, build / generated / name)


def create(folder: Path, options: Path) -> None:
    stamp = folder / "made-from"
    made_from = (
        upstream.DEBIAN_VERSION + options.read_text() + Path(__file__).read_text()
    )
    if stamp.exists() and stamp.read_text() == made_from:
        return
    say("Indexing Debian's objects")
    if folder.exists():
        shutil.rmtree(folder)
    source, build = folder / "llvm-project", folder / "llvm-build"
    source.mkdir(parents=True)
    wanted = (*FOLDERS, *(f":!{name}/test" for name in FOLDERS))
    tar = upstream.store().raw("archive", upstream.release(upstream.DEBIAN), *wanted)
    run("tar", "-x", cwd=source, stdin=tar)
    settings = ("-DLLVM_INCLUDE_TESTS=OFF", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    run(
        "cmake", "-GNinja", "-C", options, *settings, "-S", source / "llvm", "-B", build
    )
    _take_generated_headers(source, build)
    _write_recipes(build)
    stamp.write_text(made_from)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    making = commands.add_parser("create", help="make the reference, if it is stale")
    making.add_argument("folder", type=Path)
    making.add_argument("options", type=Path, help="a CMake initial cache")
    checking = commands.add_parser("check", help="refuse a build that cannot use it")
    checking.add_argument("root", type=Path)
    args = parser.parse_args()
    check_packages()
    if args.command == "create":
        create(args.folder, args.options)
    else:
        check_tree(args.root / "llvm-project")
        check_abi(args.root / "llvm-build")


if __name__ == "__main__":
    run_main(main)
