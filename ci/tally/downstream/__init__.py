"""Tests of the ways in which toolchain builders take the series."""
