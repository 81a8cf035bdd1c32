name: Packages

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
  system:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux runner, because a package needs at least the C library that it was built with.
        os: [ubuntu-22.04, macos-15, windows-2022]
        job: [test, package]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 150
    steps:
      # The tests' sample files must arrive byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install Tesseract
        if: matrix.job == 'test' && runner.os == 'Windows'
        run: choco install tesseract --yes --no-progress
      - if: matrix.job == 'test'
        run: scripts/test

      - name: Install the Vulkan SDK
        if: matrix.job == 'package' && runner.os == 'Windows'
        run: |
          curl -sSfLo sdk.exe https://sdk.lunarg.com/sdk/download/1.4.321.1/windows/vulkansdk-windows-X64-1.4.321.1.exe
          ./sdk.exe --root 'C:\VulkanSDK' --accept-licenses --default-answer --confirm-command install
          printf '%s\n' 'VULKAN_SDK=C:\VulkanSDK' >>"$GITHUB_ENV"
          printf '%s\n' 'C:\VulkanSDK\Bin' >>"$GITHUB_PATH"
      - if: matrix.job == 'package'
        run: scripts/package
      - name: Install the package, and start the app
        if: matrix.job == 'package'
        run: scripts/test-install here
      - if: matrix.job == 'package'
        uses: actions/upload-artifact@v4
        with:
          name: kindred-${{ runner.os }}
          path: |
            target/full/release/bundle/deb/*.deb
            target/full/release/bundle/dmg/*.dmg
            target/full/release/bundle/nsis/*.exe
          if-no-files-found: error
