"""The manual's chart shows the manual's figures."""

import sys
import unittest
from unittest import mock

from tally.common import ROOT


class ChartTest(unittest.TestCase):
    def test_the_chart_is_current(self):
        with mock.patch("sys.path", [*sys.path, str(ROOT / "bench")]):
            from tallybench import chart
        self.assertEqual(chart.CHART.read_text(), chart.draw(), "Run bench/run --chart")
