name: Bundles

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Linux that Qt's wheels run on, since a bundle needs its builder's glibc.
          - { os: ubuntu-22.04, name: linux-x86_64, folder: sayso, programs: sayso }
          - { os: macos-15, name: macos-arm64, folder: Sayso.app, programs: Sayso.app/Contents/MacOS }
          - { os: windows-2022, name: windows-x86_64, folder: sayso, programs: sayso }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      FOLDER: ${{ matrix.folder }}
      PROGRAMS: dist/${{ matrix.programs }}
      ARCHIVE: sayso-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install the libraries that Qt needs, so that the bundle takes them along
        if: runner.os == 'Linux'
        run: |
          source packaging/setup.sh
          debian_packages "${qt_libraries[@]}"

      - name: Build
        run: |
          python -m pip install --constraint packaging/constraints.txt . pyinstaller
          python -m PyInstaller --noconfirm packaging/bundle/sayso.spec

      - name: Check the signature
        if: runner.os == 'macOS'
        run: codesign --verify --deep --strict "dist/$FOLDER"

      - name: Hold a risky call, and deny it
        run: python packaging/bundle/smoke.py "$PROGRAMS"

      # An artifact keeps neither links nor the right to execute, so it gets an archive.
      - name: Pack
        working-directory: dist
        run: |
          mkdir archives
          case $RUNNER_OS in
            Linux) tar -czf "archives/$ARCHIVE.tar.gz" "$FOLDER" ;;
            macOS) ditto -c -k --keepParent "$FOLDER" "archives/$ARCHIVE.zip" ;;
            Windows) 7z a "archives/$ARCHIVE.zip" "$FOLDER" ;;
          esac

      - uses: actions/upload-artifact@v4
        with:
          name: sayso-${{ matrix.name }}
          path: dist/archives/
          if-no-files-found: error
