"""Lists the inputs of every object that a quick build is about to make.

One run of clang-scan-deps reads each header once, where the launcher would have
the preprocessor read it for each source. The launcher scans whatever is left.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from tally.common import CORES, Failure, run, run_main
from tally.launcher.dependencies import PRESCANNED, value, without

# A tool's own tables are left out, as Ninja makes them only after the libraries.
LIBRARY_TABLES = re.compile(r"(?m)^(?:tools/clang/)?(?:include|lib)/.*\.inc$")


def _generate_headers(build: Path) -> None:
    outputs = run("ninja", "-t", "targets", "rule", "CUSTOM_COMMAND", cwd=build)
    tables = LIBRARY_TABLES.findall(os.fsdecode(outputs))
    if tables and subprocess.call(["cmake", "--build", build, "--target", *tables]):
        raise Failure("could not generate LLVM's headers, as shown above")


def _pending_compiles(build: Path, targets: list[str]) -> list[list[str]]:
    """The commands that would go to the launcher, after its own two arguments."""
    lines = os.fsdecode(run("ninja", "-n", "-v", *targets, cwd=build)).splitlines()
    calls = (line.partition(" -m tally.launcher ")[2] for line in lines)
    return [shlex.split(call)[2:] for call in calls if call]


def prescan(build: Path, targets: list[str]) -> None:
    _generate_headers(build)
    commands = _pending_compiles(build, targets)
    scans = [build / (value(command, "-MF") + PRESCANNED) for command in commands]
    for scan in scans:
        scan.unlink(missing_ok=True)
    # Rules come out in any order, so each has its command's number as its target.
    database = [
        {
            "directory": str(build),
            "file": value(command, "-c"),
            "arguments": [*without(command, "-MT"), "-MT", str(number)],
        }
        for number, command in enumerate(commands)
    ]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(database, file)
        file.flush()
        began = Path(file.name).stat().st_mtime_ns
        # A source with an error gets no rule, and its compile shows the error.
        done = subprocess.run(
            [
                "clang-scan-deps-22",
                "-j",
                str(CORES),
                f"-compilation-database={file.name}",
            ],
            capture_output=True,
            check=False,
        )
    for rule in done.stdout.replace(b"\\\n", b" ").split(b"\n")[:-1]:
        scan = scans[int(rule.partition(b":")[0])]
        scan.parent.mkdir(parents=True, exist_ok=True)
        # Half a list would let a stale object through.
        partial = scan.with_suffix(".partial")
        partial.write_bytes(rule)
        os.utime(partial, ns=(began, began))
        partial.rename(scan)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("targets", nargs="+")
    args = parser.parse_args()
    prescan(args.build, args.targets)


if __name__ == "__main__":
    run_main(main)
