"""The launcher, driven by Ninja on a tiny project.

The archive that stands for Debian's returns 1000 more than the source says, so
the program's output shows which objects were reused.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

from tally import prescan, reference
from tally.common import ROOT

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
# One of the headers that the launcher precompiles, and one that it includes.
MODULE = "llvm-project/llvm/include/llvm/IR/Module.h"
VALUE = "llvm-project/llvm/include/llvm/IR/Value.h"
INCLUDE = '#include "llvm/include/llvm/IR/Module.h"'
WITH_ASSERTIONS_9 = "enum { Value = 4\n#ifndef NDEBUG\n+ 5\n#endif\n};\n"


class Project(unittest.TestCase):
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
        members = reference.locate(archive, ["a.o", "b.o", "c.o"])
        for unit in "abc":
            self.recipe(
                f"{unit}.o",
                command=self.command(self.reference, unit),
                member=members[f"{unit}.o"],
            )

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def recipe(self, output, **fields):
        (self.reference / f"llvm-build/{output}.recipe").write_text(json.dumps(fields))

    def command(self, root, unit):
        source = root / "llvm-project"
        flags = ["-DNDEBUG", f"-I{root}/llvm-build", f"-include{source}/mark.h"]
        (file,) = source.glob(f"{unit}.c*")
        return ["clang-22", *flags, "-o", f"{unit}.o", "-c", str(file)]

    def configure(self, flags="", tblgen="tblgen -gen-rows"):
        launch = ["env", f"PYTHONPATH={ROOT}/ci", sys.executable]
        launch += ["-m", "tally.launcher", self.root, self.reference]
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
        return self.root / "llvm-build"

    def build(self, **settings):
        folder = self.configure(**settings)
        subprocess.run(["ninja"], cwd=folder, check=True, capture_output=True)
        return subprocess.check_output(folder / "program", text=True)


class LauncherTest(Project):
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

    def test_members_of_one_name_are_told_apart_by_their_order(self):
        archive, objects = self.top / "twice.a", ["x/n.o", "m.o", "y/n.o"]
        for name in objects:
            self.write(name, name)
        subprocess.run(["ar", "qcS", archive, *objects], cwd=self.root, check=True)
        found = {
            name: archive.read_bytes()[int(offset) :][: int(size)].decode()
            for name, (_, offset, size) in reference.locate(archive, objects).items()
        }
        self.assertEqual(found, {name: name for name in objects})
        for others in (["m.o", "x/n.o", "y/n.o"], ["x/n.o", "m.o"]):
            self.assertEqual(list(reference.locate(archive, others)), ["m.o"])


class PrescanTest(Project):
    def prescan(self):
        folder = self.configure()
        prescan.prescan(folder, ["program"])
        return folder

    def test_the_launcher_takes_each_scan_once(self):
        folder = self.prescan()
        self.assertEqual(len(list(folder.glob("*.scan"))), 4)
        self.assertEqual(self.build(), "1001 1002 1003")
        self.assertEqual(list(folder.glob("*.scan")), [])
        self.write("llvm-project/inner.h", "#define INNER 7\n")
        self.assertEqual(self.build(), "7 1002 1003")

    def test_a_scan_finds_the_files_that_differ(self):
        self.write("llvm-project/inner.h", "#define INNER 7\n")
        self.write("llvm-project/config.h", FILES["llvm-build/config.h"])
        self.prescan()
        self.assertEqual(self.build(), "7 2 1003")

    def test_a_scan_is_not_trusted_after_an_edit(self):
        self.write("llvm-project/outer.h", "#define INNER 5\n")
        self.write("llvm-project/inner.h", "#define INNER 7\n")
        self.prescan()
        self.write("llvm-project/outer.h", FILES["llvm-project/outer.h"])
        self.assertEqual(self.build(), "7 1002 1003")

    def test_a_scan_is_not_trusted_after_an_edit_while_it_ran(self):
        self.write("llvm-project/outer.h", "#define INNER 5\n")
        self.write("llvm-project/inner.h", "#define INNER 7\n")
        run = subprocess.run

        def run_then_edit(command, **options):
            done = run(command, **options)
            if "scan-deps" in command[0]:
                self.write("llvm-project/outer.h", FILES["llvm-project/outer.h"])
                time.sleep(0.05)
            return done

        with mock.patch("subprocess.run", run_then_edit):
            self.prescan()
        self.assertEqual(self.build(), "7 1002 1003")

    def test_a_source_that_cannot_be_scanned_is_not_reused(self):
        (self.root / "llvm-project/inner.h").unlink()
        self.prescan()
        with self.assertRaises(subprocess.CalledProcessError):
            self.build()


class PrecompiledTest(Project):
    def setUp(self):
        super().setUp()
        self.write(
            MODULE, '#ifndef MODULE\n#define MODULE\n#include "Value.h"\n#endif\n'
        )
        self.write(VALUE, "enum { Value = 4 };\n")
        (self.root / "llvm-project/a.c").unlink()
        self.write_a(INCLUDE)

    def write_a(self, start):
        self.write(
            "llvm-project/a.cpp", f'{start}\nextern "C" int a() {{ return Value; }}\n'
        )

    def test_an_edit_reaches_the_users_of_a_precompiled_header(self):
        self.assertEqual(self.build(), "4 1002 1003")
        self.assertEqual(len(list(self.root.glob("precompiled/*.pch"))), 1)
        for value in (5, 4):
            self.write(VALUE, f"enum {{ Value = {value} }};\n")
            self.assertEqual(self.build(), f"{value} 1002 1003")

    def test_a_precompiled_header_follows_the_assertions(self):
        self.write(VALUE, WITH_ASSERTIONS_9)
        self.assertEqual(self.build(), "4 1002 1003")
        self.write("assertions", "ON")
        self.assertEqual(self.build(), "9 1002 1003")

    def test_a_header_saved_while_it_is_precompiled_is_read_again(self):
        clang, header = shutil.which("clang-22"), self.root / VALUE
        self.write(
            "bin/clang-22",
            f'#!/bin/sh\n{clang} "$@" || exit\ncase "$*" in *-xc++-header*)\n'
            f'  echo "enum {{ Value = 5 }};" >"{header}"\nesac\n',
        )
        (self.root / "bin/clang-22").chmod(0o755)
        with mock.patch.dict(os.environ, PATH=f"{self.root}/bin:{os.environ['PATH']}"):
            self.assertEqual(self.build(), "5 1002 1003")

    def test_a_record_that_was_cut_short_is_made_again(self):
        self.build()
        (record,) = self.root.glob("precompiled/*.lock")
        record.write_text(record.read_text()[:20])
        self.write(VALUE, "enum { Value = 5 };\n")
        self.assertEqual(self.build(), "5 1002 1003")

    def test_a_new_header_that_shadows_a_precompiled_one_is_read(self):
        (self.root / "llvm-build/include").mkdir()
        (self.root / VALUE).rename(self.root / "llvm-build/include/Value.h")
        flags = shlex.quote(f"-I{self.root}/llvm-build/include")
        self.assertEqual(self.build(flags=flags), "4 2 3")
        self.write(VALUE, "enum { Value = 6 };\n")
        self.write_a(f"{INCLUDE}\n")
        self.assertEqual(self.build(flags=flags), "6 2 3")

    def test_a_macro_ahead_of_an_include_reaches_the_header(self):
        self.write(VALUE, WITH_ASSERTIONS_9)
        self.write_a(f"#undef NDEBUG\n{INCLUDE}")
        self.assertEqual(self.build(), "9 1002 1003")

    def test_a_missing_include_is_not_hidden(self):
        self.build()
        self.write_a("")
        with self.assertRaises(subprocess.CalledProcessError):
            self.build()
