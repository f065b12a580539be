name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable test --locked

  timing:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      RUSTUP_TOOLCHAIN: stable
    steps:
      # This checks out the pull request merged into its target, whose tip is the first parent.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
      - run: rustup toolchain install stable --profile minimal --no-self-update
      # The base is named, so that the job fails if it is missing.
      - run: scripts/regress.sh HEAD^ --threshold 10
