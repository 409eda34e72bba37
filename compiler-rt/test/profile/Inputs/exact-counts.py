"""Compare the counts that profile use attaches with those a program kept itself.

Each seed gives a few functions with nested and irreducible loops, switches,
selects, exceptions, setjmp and early returns. Every condition is a call with an
id of its own, which tallies its result and marks the branch in the IR.
"""

import argparse
import os
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

FUNCTIONS_PER_SEED = 4
SEEDS_PER_PROGRAM = 20
CASES = 5
PRELUDE = """#include <setjmp.h>
#define HELPER __attribute__((noinline, nomerge, no_profile_instrument_function))
extern "C" {
extern unsigned long Tallies[];
extern jmp_buf *Target;
unsigned Budget = 5000;
unsigned long State, Sum;
void leave(), opaque() noexcept;
HELPER unsigned draw(unsigned Limit) {
  State = State * 6364136223846793005 + 1442695040888963407;
  return (State >> 33) % Limit;
}
HELPER bool seen(unsigned Id, bool Result) { return ++Tallies[Id + !Result], Result; }
HELPER bool pick(unsigned Id, unsigned Percent) {
  bool Result = Budget && Budget-- && draw(100) < Percent;
  return ++Tallies[Id + !Result], Result;
}
HELPER unsigned choose(unsigned Id, unsigned Limit) {
  unsigned Result = draw(Limit);
  return ++Tallies[Id + Result], Result;
}
HELPER void mark(unsigned Value) { Sum += Value; }
struct Guard { ~Guard() { mark(1); } };
"""


class Program:
    def __init__(self, seeds):
        self.num_tallies = 0
        self.entry_tallies = {}
        functions = []
        for seed in seeds:
            self.rng = random.Random(seed)
            names = [f"s{seed}f{n}" for n in range(FUNCTIONS_PER_SEED)]
            for n in reversed(range(len(names))):
                functions.append(self.function(names[n], names[n + 1 :]))
        self.source = (
            PRELUDE
            + "\n".join(functions)
            + f"\nunsigned long Tallies[{self.num_tallies}];\n"
            + f"extern const unsigned NumTallies = {self.num_tallies};\n"
            + "extern void (*const Seeds[])() = {"
            + ",".join(f"s{seed}f0" for seed in seeds)
            + "};\n}\n"
        )

    def tallies(self, how_many):
        self.num_tallies += how_many
        return self.num_tallies - how_many

    def pick(self, percents=(0, 10, 50, 50, 90)):
        return f"pick({self.tallies(2)}, {self.rng.choice(percents)})"

    def function(self, name, callees):
        self.callees = callees
        self.escapes = self.rng.random() < 0.7
        self.unplaced = [f"L{n}" for n in range(self.rng.randrange(4))]
        self.labels = list(self.unplaced)
        self.entry_tallies[name] = self.tallies(1)
        body = self.block(3, {"goto", "return"})
        body += "".join(f"{label}:;" for label in self.unplaced)
        return (
            f"__attribute__((noinline)) void {name}() {{\n"
            f"unsigned long X = ++Tallies[{self.entry_tallies[name]}];\n"
            f"{body}mark(X);\n}}"
        )

    def block(self, depth, jumps):
        """Statements. `jumps` holds the ways in which they may jump out."""
        count = self.rng.randint(1, 4)
        return "".join(self.statement(depth, jumps) + "\n" for _ in range(count))

    def statement(self, depth, jumps):
        rng = self.rng
        if "goto" in jumps and self.unplaced and rng.random() < 0.15:
            return f"{self.unplaced.pop()}:;"
        if depth and rng.random() < 0.55:
            return self.compound(depth - 1, jumps)
        kind = rng.choice(["mark", "select", "call", "leave", "jump", "opaque"])
        if kind == "select":
            return f"mark({self.pick()} ? X : 5);"
        if kind == "call" and self.callees:
            return f"{rng.choice(self.callees)}();"
        if kind in ("leave", "opaque") and self.escapes:
            return f"{kind}();"
        if kind == "jump" and jumps:
            jump = rng.choice(sorted(jumps))
            if jump == "goto" and len(self.labels) > 1 and rng.random() < 0.3:
                first, second = rng.sample(self.labels, 2)
                jump = f"goto *(draw(2) ? &&{first} : &&{second})"
            elif jump == "goto":
                jump = f"goto {rng.choice(self.labels)}" if self.labels else "return"
            return f"if ({self.pick((10, 50))}) {jump};"
        return f"mark({rng.randrange(1000)});"

    def compound(self, depth, jumps):
        rng = self.rng

        def inner(jumps=jumps):
            return f"{{\n{self.block(depth, jumps)}}}"

        in_loop = jumps | {"break", "continue"}
        kinds = ["if", "else", "while", "do", "for", "switch"]
        kind = rng.choice(kinds + ["try", "guard", "setjmp"] * self.escapes)
        if kind == "if":
            return f"if ({self.pick()}) {inner()}"
        if kind == "else":
            return f"if ({self.pick()}) {inner()} else {inner()}"
        if kind == "while":
            return f"while ({self.pick((50, 80))}) {inner(in_loop)}"
        if kind == "do":
            return f"do {inner(in_loop)} while ({self.pick((50, 80))});"
        if kind == "for":
            # Nothing may jump past the variable's initialization.
            body = inner(in_loop - {"goto"})
            return f"for (unsigned I = draw(4); I--;) {body}"
        if kind == "switch":
            text = f"switch (choose({self.tallies(CASES)}, {CASES})) {{\n"
            for value in rng.sample(range(CASES), rng.randint(3, CASES)):
                text += f"case {value}: "
                if rng.random() < 0.7:
                    text += inner() + rng.choice(["", "break;"])
            return text + "; }"
        if kind == "try":
            caught = rng.choice(["int", "..."])
            body, handler = inner(jumps - {"goto"}), inner(jumps - {"goto"})
            return f"try {body} catch ({caught}) {handler}"
        if kind == "guard":
            return f"{{ Guard G; {inner(jumps - {'goto'})} }}"
        return (
            "{ jmp_buf Here, *volatile Outer = Target;\n"
            f"if (!seen({self.tallies(2)}, setjmp(Here))) "
            f"{{ Target = &Here; {inner(set())} }}\nTarget = Outer; }}"
        )


def attached_counts(ir, program, tallies, context_sensitive):
    """Yield (what, count in the IR, count by the program)."""
    numbers = {
        name: [int(n) for n in re.findall(r"i(?:32|64) (\d+)", fields)]
        for name, fields in re.findall(r"(?m)^(!\d+) = !\{(.*)\}", ir)
    }

    def profile(text, length):
        found = re.search(r"!prof (!\d+)", text)
        return numbers[found[1]] if found else [0] * length

    got, want, seen, lost = Counter(), {}, set(), set()
    for name, head, body in re.findall(
        r"(?ms)^define [^\n]*@(s\d+f\d+)(.*?)\n(.*?)^}", ir
    ):
        # A function that only a child process ran, but did not enter, gets 1.
        entries = tallies[program.entry_tallies[name]]
        yield f"entries of {name}", max(profile(head, 1)[0], 1), max(entries, 1)
        calls = r"(%[\w.]+) = (?:\w+ )*?call .*@(\w+)\(i32 noundef (\d+),.*\n"
        for call in re.finditer(calls, body):
            used, callee, tally = re.escape(call[1]), call[2], int(call[3])
            # A branch that was moved away from its call may run less often.
            user = re.compile(
                rf".* (?:br|select) i1 {used},.*| *switch i32 {used},[^\]]*\].*"
            ).match(body, call.end())
            if not user or (callee == "choose") != ("switch" in user[0]):
                lost.add(tally)
                continue
            # A copy that never ran keeps its weights from the first stage.
            if context_sensitive and tally in seen:
                lost.add(tally)
            seen.add(tally)
            cases = [int(n) for n in re.findall(r"i32 (\d+), label", user[0])]
            if callee == "choose":
                outcomes = [tuple(sorted(set(range(CASES)) - set(cases)))]
                outcomes += [(case,) for case in cases]
            else:
                outcomes = [(0,), (1,)]
            for outcome, weight in zip(
                outcomes, profile(user[0], len(outcomes)), strict=True
            ):
                got[tally, outcome] += weight
                want[tally, outcome] = sum(tallies[tally + n] for n in outcome)
    for key in want:
        if key[0] not in lost:
            yield f"outcome {key[1]} of condition {key[0]}", got[key], want[key]


def check(args, seeds, level):
    """Return the number of nonzero counts that were right, and the errors."""

    def run(*command, env=None):
        done = subprocess.run(
            command, cwd=folder, env=env, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed in {folder}:\n{done.stderr}")
        return done

    def train(stage, *flags):
        run(*compile_, *flags, "../harness.o", "-o", stage)
        tallies = Counter()
        env = dict(os.environ, LLVM_PROFILE_FILE=f"{stage}.raw/%m.profraw")
        for index in range(len(seeds)):
            for line in run(f"./{stage}", str(index), env=env).stdout.splitlines():
                tally, count = map(int, line.split())
                tallies[tally] += count
        return tallies

    folder = args.folder / f"{seeds[0]}{level}"
    folder.mkdir()
    program = Program(seeds)
    (folder / "program.cpp").write_text(program.source)
    compile_ = (*args.compiler, level, "-w", "program.cpp")
    use = "-fprofile-use=merged"
    tallies = train("first", "-fprofile-generate")
    run("llvm-profdata", "merge", "first.raw", "-o", "merged")
    if args.context_sensitive:
        tallies = train("second", use, "-fcs-profile-generate")
        run("llvm-profdata", "merge", "first.raw", "second.raw", "-o", "merged")
    dump = ("-mllvm", "-print-after=pgo-instr-use", "-S", "-emit-llvm")
    ir = run(*compile_, use, *dump).stderr.rpartition("IR Dump After")[2]
    counts = list(attached_counts(ir, program, tallies, args.context_sensitive))
    errors = [f"{folder}: {w}: {got}, not {n}" for w, got, n in counts if got != n]
    return sum(got == want > 1 for _, got, want in counts), errors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=SEEDS_PER_PROGRAM)
    parser.add_argument("--levels", default="123")
    parser.add_argument("--context-sensitive", action="store_true")
    parser.add_argument("folder", type=Path, help="a folder to create and work in")
    parser.add_argument("compiler", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    args.folder.mkdir()
    harness = Path(__file__).with_name("exact-counts-harness.cpp")
    subprocess.check_call(
        [*args.compiler, "-c", harness, "-o", args.folder / "harness.o"]
    )

    seeds = range(args.first_seed, args.first_seed + args.seeds)
    right, wrong = 0, 0
    for start in range(0, len(seeds), SEEDS_PER_PROGRAM):
        for level in args.levels:
            batch = seeds[start : start + SEEDS_PER_PROGRAM]
            matches, errors = check(args, batch, f"-O{level}")
            right, wrong = right + matches, wrong + len(errors)
            for error in errors:
                print(error)
    print(f"{right} counts right, {wrong} wrong")
    return 1 if wrong or right < len(seeds) else 0


if __name__ == "__main__":
    sys.exit(main())
