name: Installers

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [packaging.spec, pyproject.toml, "installer/**", .github/workflows/installers.yml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  installer:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Built on the oldest system that it is for, since it needs that system's libraries.
          - { system: debian, runner: ubuntu-24.04, container: "python:3.12-bookworm", file: deb }
          - { system: windows, runner: windows-2025, file: exe }
          - { system: macos, runner: macos-15, file: dmg }
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - if: matrix.system != 'debian'
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: matrix.system == 'windows'
        run: choco install innosetup --no-progress --yes
      - run: installer/build
      - run: installer/check
      - uses: actions/upload-artifact@v4
        with:
          name: radassist-${{ matrix.system }}
          path: dist/*.${{ matrix.file }}
          if-no-files-found: error
