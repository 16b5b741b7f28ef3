name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      # With no pins, as a person installs it.
      - name: Install
        run: python -m pip install '.[postgres]' hypothesis pytest pytest-qt pytest-timeout

      - name: Run the tests that need no Linux program
        run: python -X utf8 -m pytest -k "not postgres" @packaging/portable-tests.txt

      - name: Hold a risky call, and deny it
        run: python packaging/bundle/smoke.py "$(python -c 'import sysconfig; print(sysconfig.get_path("scripts"))')"
