name: Test

on:
  push: { branches: [main] }
  pull_request:

permissions: { contents: read }

concurrency: { group: 'test-${{ github.ref }}', cancel-in-progress: true }

jobs:
  test:
    name: ${{ matrix.command }}
    strategy:
      fail-fast: false
      matrix: { command: [npm test, npm run test:full] }
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      # The oldest Node that a user may start from. The command installs all the rest.
      - uses: actions/setup-node@v7
        with: { node-version: 20 }
      - run: ${{ matrix.command }}
