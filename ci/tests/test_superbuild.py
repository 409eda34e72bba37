"""The top-level CMakeLists.txt, on an upstream that only reports its settings."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tally.common import ROOT

UPSTREAM = """cmake_minimum_required(VERSION 3.20)
project(LLVM NONE)
foreach(name LLVM_TARGETS_TO_BUILD LLVM_USE_LINKER CMAKE_CXX_COMPILER_LAUNCHER
    CMAKE_BUILD_TYPE CLANG_VENDOR)
  message("setting ${name}=${${name}}")
endforeach()
add_custom_command(OUTPUT table DEPFILE table.d
  COMMAND touch table
  COMMAND echo "table: ${CMAKE_CURRENT_LIST_FILE}" > table.d)
add_custom_target(tables ALL DEPENDS table)
"""


class SuperbuildTest(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "ci", self.top / "repo/ci")
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(ROOT / name, self.top / "repo")
        (self.top / "upstream/llvm").mkdir(parents=True)
        (self.top / "upstream/llvm/CMakeLists.txt").write_text(UPSTREAM)

    def settings(self, *args):
        def run(*command):
            return subprocess.check_output(
                command,
                cwd=self.top,
                env=os.environ | {"TALLY_CACHE": str(self.top / "cache")},
                stderr=subprocess.STDOUT,
                text=True,
            )

        run(
            *("cmake", "--fresh", "-GNinja", "-Srepo", "-Bbuild", "-DTALLY_FULL=ON"),
            *(f"-DPython3_EXECUTABLE={sys.executable}", "-DTALLY_SOURCE=upstream"),
            *args,
        )
        lines = run("ninja", "-Cbuild", "llvm-configure").splitlines()
        return dict(x[8:].split("=") for x in lines if x.startswith("setting "))

    def test_settings_reach_llvm_and_go_when_taken_away(self):
        given = {
            "LLVM_TARGETS_TO_BUILD": "X86;ARM",
            "LLVM_USE_LINKER": "lld",
            "CMAKE_CXX_COMPILER_LAUNCHER": "distcc;--verbose",
            "CMAKE_BUILD_TYPE": "Debug",
            "CLANG_VENDOR": "Mine",
        }
        self.assertEqual(
            self.settings(*(f"-D{k}={v}" for k, v in given.items())), given
        )
        self.assertEqual(
            list(self.settings().values()),
            ["Native;AMDGPU", "", "", "Release", "Tally"],
        )

    def test_other_settings_do_not_generate_the_tables_again(self):
        self.settings()
        (build,) = self.top.glob("cache/*/llvm-build")
        subprocess.check_output(["ninja"], cwd=build)
        self.settings("-DLLVM_USE_LINKER=lld")
        self.assertIn(b"no work", subprocess.check_output(["ninja"], cwd=build))
