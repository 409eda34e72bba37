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
      - uses: actions/checkout@v4
      - name: Install micromamba, for the linters that Debian lacks
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Build and test
        env:
          ARGUMENTS: ${{ inputs.arguments }}
        run: |
          read -ra arguments <<<"$ARGUMENTS"
          ci/test "${arguments[@]}"
