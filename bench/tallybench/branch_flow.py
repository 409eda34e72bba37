"""The weights that profile use gives to branches, and how far two sets agree."""

import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tally.common import Command, Failure


@dataclass(frozen=True)
class Function:
    # Its instructions, without metadata.
    code: str
    # For each instruction that has weights, by its line in the function.
    weights: Mapping[int, list[int]]


def _annotated_module(compiler: Command, cwd: Path) -> str:
    """The IR just after profile use. The compile is stopped once that is printed."""
    options = ("-print-after=pgo-instr-use", "-print-before=pgo-icall-prom")
    command = [*compiler, "-S", "-o-", *(f"-mllvm={option}" for option in options)]
    with subprocess.Popen(
        command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as clang:
        assert clang.stderr
        lines: list[bytes] = []
        for line in clang.stderr:
            if b"*** IR Dump Before" in line:
                clang.kill()
                return b"".join(lines).decode("latin-1")
            lines.append(line)
    raise Failure(f"profile use failed:\n{b''.join(lines).decode('latin-1')[-2000:]}")


def read(compiler: Command, cwd: Path) -> dict[str, Function]:
    module = _annotated_module(compiler, cwd)
    nodes = {
        node: [int(weight) % 2**32 for weight in re.findall(r"i32 (-?\d+)", operands)]
        for node, operands in re.findall(
            r'^(!\d+) = !\{!"branch_weights", (i32 .*)', module, re.MULTILINE
        )
    }
    functions = {}
    definition = r"^define [^@]*@(\S+?)\([^\n]*\n(.*?)^\}"
    for name, body in re.findall(definition, module, re.MULTILINE | re.DOTALL):
        weights = {
            number: nodes[prof[1]]
            for number, line in enumerate(body.splitlines())
            if (prof := re.search(r"!prof (!\d+)", line)) and prof[1] in nodes
        }
        functions[name] = Function(re.sub(r",? ![\w.]+ !\d+| #\d+", "", body), weights)
    return functions


def total(function: Function) -> int:
    return sum(sum(weights) for weights in function.weights.values())


def agreement(fresh: Function, stale: Function) -> float:
    """The flow that both have. Weights above the fresh total are scaled down."""
    shared = 0.0
    for line, true in fresh.weights.items():
        if guessed := stale.weights.get(line):
            scale = min(1, sum(true) / sum(guessed))
            shared += sum(min(t, g * scale) for t, g in zip(true, guessed, strict=True))
    return shared
