name: Run ci/test

on:
  workflow_call:
    inputs:
      arguments:
        type: string
        default: ""

jobs:
  test:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 360
    defaults:
      run:
        shell: bash
    steps:
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update
          apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
          git config --global safe.directory '*'
      - uses: actions/checkout@v7
      - name: Install micromamba, for the tools that Debian lacks
        uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Install CMake and GCC
        run: |
          micromamba create -y -p /opt/tools -c conda-forge cmake=4.4 gxx=16
          ln -s /opt/tools/bin/{cmake,cpack,gcc,g++} /usr/local/bin
      - name: Build and test
        env:
          ARGUMENTS: ${{ inputs.arguments }}
        run: |
          read -ra arguments <<<"$ARGUMENTS"
          ci/test "${arguments[@]}"
