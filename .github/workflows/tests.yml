name: Tests

on:
  push:
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 4 1 * *"

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Drop the pins, once a month
        if: github.event_name == 'schedule'
        run: python -c "open('constraints.txt', 'w').close()"
      - run: python start.py test

  # ruff, mypy, and the tests that need the extras: the site, the problem sets and the recipes.
  extras:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python start.py run -m pip install -c constraints.txt -e ".[grading,site,dev]"
      - run: python start.py run -m ruff check
      - run: python start.py run -m ruff format --check
      - run: python start.py run -m mypy
      - run: python start.py test tests
