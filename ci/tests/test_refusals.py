"""Builds that cannot succeed stop early and say why."""

import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from tally import build, reference, upstream
from tally.common import Failure


class RefusalTest(unittest.TestCase):
    def setUp(self):
        self.cache = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ, TALLY_CACHE=str(self.cache)))

    def test_a_wrong_checksum(self):
        folder = self.cache / "downloads/llvm-toolchain-22"
        folder.mkdir(parents=True)
        for name in ("llvm.dsc", *upstream.CHECKSUMS):
            (folder / name).write_text("damaged")
        with self.assertRaisesRegex(Failure, r"orig\.tar\.xz has the wrong checksum"):
            upstream.release(upstream.PRISTINE)

    def test_a_folder_that_is_not_llvm(self):
        with self.assertRaisesRegex(Failure, "is not an llvm-project tree"):
            upstream.snapshot(self.cache)

    def test_a_full_disk(self):
        with (
            mock.patch("shutil.disk_usage", return_value=mock.Mock(free=1 << 20)),
            self.assertRaisesRegex(Failure, f"{self.cache} is too full"),
        ):
            build.Build(self.cache / "build", full=True).make("toolchain")

    def test_packages_of_another_version(self):
        with (
            mock.patch.object(upstream, "DEBIAN_VERSION", "1:22.1.0-1"),
            self.assertRaisesRegex(Failure, "llvm-22-dev is .*, not 1:22.1.0-1"),
        ):
            reference.check_packages()

    def test_another_abi(self):
        header = self.cache / "include/llvm/Config/abi-breaking.h"
        header.parent.mkdir(parents=True)
        header.write_text("#define LLVM_ENABLE_ABI_BREAKING_CHECKS 1\n")
        with self.assertRaisesRegex(Failure, r"abi-breaking\.h differs"):
            reference.check_abi(self.cache)
