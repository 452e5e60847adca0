name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container: nvidia/cuda:13.0.0-devel-ubuntu22.04
    timeout-minutes: 90
    steps:
      # The tests clone the checkout, so git has to be there before it.
      - run: |
          apt-get update && apt-get install -y bzip2 curl git python3-pip
          git config --global safe.directory '*'
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        env:
          PAGE_IS_CHECKED_ELSEWHERE: 1

  page:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: .ci/page
