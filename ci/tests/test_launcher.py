"""The launcher, driven by Ninja on a tiny project.

The archive that stands for Debian's returns 1000 more than the source says, so
the program's output shows which objects were reused.
"""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tally import launcher

FILES = {
    "llvm-project/inner.h": "#define INNER 1\n",
    "llvm-project/outer.h": '#include "inner.h"\n',
    "llvm-project/table.td": "main table\n",
    "llvm-project/part.td": "included table\n",
    "llvm-project/a.c": '#include "outer.h"\nint a(void) { return INNER + MARK; }\n',
    "llvm-project/b.c": '#include "config.h"\nint b(void) { return SET + MARK; }\n',
    "llvm-project/c.c": '#include "table.inc"\nint c(void) { return ROW + MARK; }\n',
    "llvm-project/mark.h": "#ifndef MARK\n#define MARK 0\n#endif\n",
    "llvm-project/main.c": """#include <stdio.h>
int a(void), b(void), c(void);
int main(void) { printf("%d %d %d", a(), b(), c()); }
""",
    "llvm-build/config.h": "#define SET 2\n",
}


class LauncherTest(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory(" x")))
        self.root, self.reference = self.top / "quick", self.top / "reference"
        for name, text in FILES.items():
            self.write(name, text)
        shutil.copytree(self.root, self.reference)
        self.write("assertions", "OFF")
        self.write("llvm-build/table.inc", "#define ROW 3\n")
        part = str(self.root / "llvm-project/part.td").replace(" ", "\\ ")
        self.write("llvm-build/table.inc.d", f"table.inc: {part}\n")
        self.recipe(
            "table.inc",
            command=["tblgen -gen-rows"],
            depfile=["table.inc.d"],
            sources=[str(self.reference / "llvm-project/table.td")],
        )
        archive = self.top / "stock.a"
        for unit in "abc":
            marked = [*self.command(self.root, unit), "-DMARK=1000"]
            subprocess.run(marked, cwd=self.top, check=True)
            subprocess.run(["ar", "qc", archive, f"{unit}.o"], cwd=self.top, check=True)
            self.recipe(
                f"{unit}.o",
                command=self.command(self.reference, unit),
                member=[str(archive), f"{unit}.o"],
            )

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def recipe(self, output, **fields):
        (self.reference / f"llvm-build/{output}.recipe").write_text(json.dumps(fields))

    def command(self, root, unit):
        source = root / "llvm-project"
        flags = ["-DNDEBUG", f"-I{root}/llvm-build", f"-include{source}/mark.h"]
        return ["clang-22", *flags, "-o", f"{unit}.o", "-c", f"{source}/{unit}.c"]

    def build(self, flags="", tblgen="tblgen -gen-rows"):
        launch = [sys.executable, launcher.__file__, self.root, self.reference]
        rules = [f"# {tblgen}"]
        for unit in ("a", "b", "c", "main"):
            words = shlex.join(map(str, launch + self.command(self.root, unit)))
            rules += [
                f"rule {unit}",
                f"  command = {words} {flags} -MD -MT $out -MF $out.d",
                "  depfile = $out.d",
                "  deps = gcc",
                f"build {unit}.o: {unit}",
            ]
        rules += ["rule link", "  command = clang-22 $in -o $out"]
        rules += ["build program: link a.o b.o c.o main.o", ""]
        self.write("llvm-build/build.ninja", "\n".join(rules))
        folder = self.root / "llvm-build"
        subprocess.run(["ninja"], cwd=folder, check=True, capture_output=True)
        return subprocess.check_output(folder / "program", text=True)

    def test_editing_a_header_recompiles_its_includers_and_no_others(self):
        self.assertEqual(self.build(), "1001 1002 1003")
        self.write("llvm-project/inner.h", "#define INNER 7\n")
        self.assertEqual(self.build(), "7 1002 1003")
        self.write("llvm-project/inner.h", FILES["llvm-project/inner.h"])
        self.assertEqual(self.build(), "1001 1002 1003")

    def test_a_generated_header_that_differs_is_recompiled(self):
        self.write("llvm-build/config.h", "#define SET 8\n")
        self.assertEqual(self.build(), "1001 8 1003")

    def test_a_new_header_that_shadows_another_is_recompiled(self):
        self.write("llvm-project/config.h", FILES["llvm-build/config.h"])
        self.assertEqual(self.build(), "1001 2 1003")

    def test_editing_a_main_table_recompiles_its_users(self):
        self.write("llvm-project/table.td", "edited\n")
        self.assertEqual(self.build(), "1001 1002 3")

    def test_editing_an_included_table_recompiles_its_users(self):
        self.write("llvm-project/part.td", "edited\n")
        self.assertEqual(self.build(), "1001 1002 3")

    def test_another_tablegen_command_recompiles_its_users(self):
        self.assertEqual(self.build(tblgen="tblgen -gen-columns"), "1001 1002 3")

    def test_other_flags_recompile(self):
        self.assertEqual(self.build(flags="-DOTHER"), "1 2 3")

    def test_a_users_launcher_gets_the_compiles_that_are_left(self):
        theirs = self.top / "their ccache"
        self.write("own-launcher", f"env;CCACHE_DIR={theirs};ccache")
        self.write("llvm-project/inner.h", "#define INNER 7\n")
        self.assertEqual(self.build(), "7 1002 1003")
        self.assertTrue(theirs.exists())
        self.assertFalse((self.top / "ccache").exists())

    def test_assertions_reach_only_the_sources_that_differ(self):
        self.write(
            "llvm-project/a.c",
            "int a(void) {\n#ifdef NDEBUG\nreturn 0;\n#endif\nreturn 9; }\n",
        )
        self.assertEqual(self.build(), "0 1002 1003")
        self.write("assertions", "ON")
        self.assertEqual(self.build(), "9 1002 1003")

    def test_a_compile_error_fails_the_build(self):
        self.write("llvm-project/inner.h", "#error\n")
        with self.assertRaises(subprocess.CalledProcessError):
            self.build()
