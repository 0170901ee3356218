name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -c requirements.lock nox
      - run: nox -s lint types tests smoke demo

  slurm:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install -y slurmctld slurmd slurm-client munge
      - run: pip install -c requirements.lock nox
      - run: nox -s slurm

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - name: Make room for torch's CUDA libraries
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - run: docker build -t drbench .
      - name: Run the demo as a user that the image does not know
        run: docker run --user 4321:4321 --network none drbench dvc repro

  metrics:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the diff reads the base commit
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -c requirements.lock dvc
      - name: Show how the leaderboard changes
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          # DVC passes over broken JSON without failing.
          python -m json.tool results/summary.json > /dev/null
          {
            echo "## Leaderboard changes"
            dvc metrics diff --md "$BASE"
          } >> "$GITHUB_STEP_SUMMARY"
