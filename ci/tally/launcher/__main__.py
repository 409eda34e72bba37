"""Usage: python -m tally.launcher ROOT REFERENCE COMPILER ARGUMENT...

A source that differs is compiled with assertions while ROOT/assertions says ON.
Compiles go through ccache, or the CMake list in ROOT/own-launcher if it has one.
"""

import os
import subprocess
import sys

from tally.launcher import dependencies, precompiled, reuse
from tally.launcher.dependencies import read, value

# Assertions change the layout of a class that these share with Debian's objects.
WITHOUT_ASSERTIONS = (
    "/AMDGPUTargetMachine.cpp",  # The schedulers
    "/CoverageMapping.cpp",  # mcdc::TVIdxBuilder
    "/CoverageMappingGen.cpp",  # The same
)


def compile_object(root: str, command: list[str], inputs: list[str]) -> int:
    if own := read(root + "/own-launcher"):
        return subprocess.call([*own.split(b";"), *command])
    settings = {
        # Keeps the objects of both settings of ROOT/assertions.
        "CCACHE_DIR": os.path.dirname(root) + "/ccache",
        "CCACHE_DEPEND": "1",
        # ccache asks for these before it stores a user of a precompiled header.
        "CCACHE_SLOPPINESS": "pch_defines,time_macros",
    }
    extra = precompiled.options(root, command, inputs)
    return subprocess.call(["ccache", *command, *extra], env=os.environ | settings)


def main() -> int:
    root, reference, *command = sys.argv[1:]
    comparison = reuse.Comparison(root, reference)
    also_read = [__file__, dependencies.__file__, reuse.__file__]
    source = value(command, "-c")
    inputs = dependencies.take_prescanned(command)
    if not comparison.same_file(source) and not source.endswith(WITHOUT_ASSERTIONS):
        switch = root + "/assertions"
        also_read.append(switch)
        if (read(switch) or b"").strip() == b"ON":
            command.append("-UNDEBUG")
            inputs = []
    inputs = inputs or dependencies.scan(command)
    if not reuse.reuse(comparison, command, inputs):
        if status := compile_object(root, command, inputs):
            return status
        also_read.append(precompiled.__file__)
        inputs += dependencies.prerequisites(read(value(command, "-MF")) or b"")
    dependencies.write_depfile(command, [*dict.fromkeys(inputs), *also_read])
    return 0


if __name__ == "__main__":
    sys.exit(main())
