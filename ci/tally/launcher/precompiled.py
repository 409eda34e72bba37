"""Precompiled headers, for the sources that have to be compiled.

A source gets a set of headers only if it includes them all anyway, so it sees no
name that it would not see without them, and only if it sets no macro ahead of an
include. They are public headers, which upstream's modules build keeps independent
of the headers that precede them.
"""

import fcntl
import hashlib
import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress

from tally.launcher.dependencies import (
    prerequisites,
    read,
    value,
    without,
    without_depfile,
)

# From the dearest to parse to the cheapest. A source gets the first that fits.
HEADER_SETS = (
    (
        "clang/AST/ExprCXX.h",
        "clang/AST/StmtOpenMP.h",
        "clang/AST/VTableBuilder.h",
        "llvm/Frontend/OpenMP/OMPIRBuilder.h",
    ),
    ("llvm/CodeGen/TargetInstrInfo.h", "llvm/CodeGen/TargetLowering.h"),
    ("llvm/CodeGen/MachineFunction.h", "llvm/IR/Module.h"),
    ("llvm/IR/Instructions.h", "llvm/IR/Module.h", "llvm/IR/PassManager.h"),
    ("llvm/IR/Module.h",),
    ("llvm/Object/ObjectFile.h",),
    (
        "llvm/ADT/ArrayRef.h",
        "llvm/ADT/DenseMap.h",
        "llvm/ADT/Twine.h",
        "llvm/Support/raw_ostream.h",
    ),
)
# Warnings, macros that matter on Windows alone, and a default.
NO_EFFECT = re.compile(r"-W[^,]*|-D(LLVM|CLANG)_EXPORTS|-fno-common")
INCLUDE = re.compile(rb'#\s*include\s*(<|".*\.h")')
# With a time stamp in it, a header that is made again would miss in ccache.
NO_TIMESTAMP = ("-Xclang", "-fno-pch-timestamp")


def _header_sets(root: str) -> Iterator[list[str]]:
    for names in HEADER_SETS:
        yield [f"{root}/llvm-project/{n.split('/')[0]}/include/{n}" for n in names]


def _sets_macros_first(source: bytes) -> bool:
    macro = re.search(rb"(?m)^\s*#\s*(define|undef)\b", source)
    return bool(macro and INCLUDE.search(source, macro.end()))


def _shared_flags(root: str, command: list[str]) -> list[str]:
    """A command without what differs between libraries but not for their headers."""
    return [
        word
        for word in without(without_depfile(command), "-o", "-c")
        if not NO_EFFECT.fullmatch(word)
        and not (word.startswith(f"-I{root}/") and not word.endswith("/include"))
    ]


def _stamp(paths: list[str]) -> list[int]:
    return [os.stat(p).st_ctime_ns if os.path.exists(p) else 0 for p in paths]


def _make(output: str, making: list[str], fits: Callable[[list[str]], bool]) -> bool:
    """Bring a precompiled header up to date. Its lock file says what it is made of."""
    with open(output + ".lock", "a+") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        record.seek(0)
        # A record may be empty, or cut short by a full disk.
        with suppress(ValueError):
            paths, stamp = json.load(record)
            if stamp == _stamp([output, *paths]) and fits(paths):
                return True
        record.truncate(0)
        os.utime(record.fileno())
        started = os.fstat(record.fileno()).st_ctime_ns
        where = ["-o", output, "-MD", "-MF", output + ".d"]
        if subprocess.call([*making, *where], stderr=subprocess.DEVNULL):
            return False
        paths = prerequisites(read(output + ".d") or b"")
        stamp = _stamp([output, *paths])
        if max(stamp[1:]) >= started:
            return False
        json.dump([paths, stamp], record)
    return fits(paths)


def options(root: str, command: list[str], inputs: list[str]) -> list[str]:
    """The options that give a command a precompiled header, if one fits it."""
    included = {os.path.normpath(path) for path in inputs}

    def fits(paths: list[str]) -> bool:
        return all(os.path.normpath(p) in included for p in paths if p.startswith(root))

    headers = next(filter(fits, _header_sets(root)), None)
    if not headers or _sets_macros_first(read(value(command, "-c")) or b""):
        return []
    making = [*_shared_flags(root, command), "-w", *NO_TIMESTAMP]
    making += [word for header in headers[1:] for word in ("-include", header)]
    making += ["-fpch-instantiate-templates", "-xc++-header", headers[0]]
    name = hashlib.sha256(os.fsencode("\0".join(making))).hexdigest()[:16]
    output = f"{root}/precompiled/{name}.pch"
    os.makedirs(os.path.dirname(output), exist_ok=True)
    # An error in a header is shown by the compile itself.
    return (
        ["-include-pch", output, *NO_TIMESTAMP] if _make(output, making, fits) else []
    )
