"""Benchmarks of the toolchain beside stock LLVM and gcc."""
