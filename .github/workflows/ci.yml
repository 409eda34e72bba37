name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  quick:
    if: github.event_name != 'schedule'
    uses: ./.github/workflows/test.yml

  downstream:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        arguments:
          - --full -D CMAKE_C_COMPILER=clang-22 -D CMAKE_CXX_COMPILER=clang++-22 -D LLVM_USE_LINKER=lld
          - gcc prefixes topics
          - clone cmake
    uses: ./.github/workflows/test.yml
    with:
      arguments: ${{ matrix.arguments }}
