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
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest runner, because a package needs at least the C library that it was built with.
          - { os: ubuntu-22.04, bundle: deb/*.deb }
          - { os: macos-14, bundle: dmg/*.dmg }
          - { os: windows-2022, bundle: nsis/*.exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the Vulkan SDK
        if: runner.os == 'Windows'
        run: |
          curl -sSfLo sdk.exe https://sdk.lunarg.com/sdk/download/1.4.321.1/windows/vulkansdk-windows-X64-1.4.321.1.exe
          ./sdk.exe --root 'C:\VulkanSDK' --accept-licenses --default-answer --confirm-command install
          printf '%s\n' 'VULKAN_SDK=C:\VulkanSDK' >>"$GITHUB_ENV"
          printf '%s\n' 'C:\VulkanSDK\Bin' >>"$GITHUB_PATH"
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: kindred-${{ runner.os }}
          path: target/full/release/bundle/${{ matrix.bundle }}
          if-no-files-found: error
