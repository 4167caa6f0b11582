name: CI

on:
  push:
  pull_request:
  workflow_dispatch:
  schedule:
    # New releases break notebooks that nobody has touched. GitHub pauses this after 60 idle days.
    - cron: "17 5 1 * *"

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: python:3.14-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: pip install uv && UV_PYTHON_BIN_DIR=/usr/local/bin uv python install 3.12
      - run: bash .ci/run

  core:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: python -m pip install -e ".[test]"
      - run: >-
          python -m pytest -q tests/test_weights.py tests/test_embedding.py
          tests/test_hard_inputs.py tests/test_diagnosis.py
