# Tests Talkcue, then builds and tries the installers. For a tag such as v0.2.0, it also drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:
    inputs:
      cuda:
        description: Build the CUDA variants, for Linux and Windows
        type: boolean

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  SAMPLE: resources/talkcue_resources/sample/sample-talk.mp4

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # `./dev` installs Debian's packages
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the project's version
        if: github.ref_type == 'tag'
        run: grep -F "version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml
      - run: ./dev check
      - run: ./dev test

  fast-tests:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      QT_QPA_PLATFORM: offscreen
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint constraints.txt --editable '.[dev]'
      - run: python -m pytest --fast

  # The FFmpeg of Windows is compiled on Linux. The other systems compile theirs as they build.
  windows-ffmpeg:
    needs: [test, fast-tests]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends g++-mingw-w64-x86-64-win32 libz-mingw-w64-dev meson nasm
          python3 packaging/make_av_wheel.py --windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows-ffmpeg
          path: build/wheels/*
          if-no-files-found: error

  build:
    needs: windows-ffmpeg
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, because the bundle needs the C library that it was built with, or a later one.
        os: ${{ fromJSON(inputs.cuda && '["ubuntu-22.04", "windows-2022"]' || '["ubuntu-22.04", "windows-2022", "macos-15"]') }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    env:
      SIGNS_WINDOWS: ${{ secrets.AZURE_CLIENT_SECRET != '' }}
      SIGNS_MACOS: ${{ secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install Linux tools
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends debian-archive-keyring debootstrap ffmpeg openbox \
            pulseaudio xdotool xvfb libegl1 libxkbcommon-x11-0 libxcb-{cursor0,icccm4,keysyms1,shape0} \
            meson nasm zlib1g-dev

      - name: Install macOS tools
        if: runner.os == 'macOS'
        run: brew install meson pkgconf

      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress

      - if: runner.os == 'Windows'
        uses: actions/download-artifact@v5
        with:
          name: windows-ffmpeg
          path: build/wheels

      - name: Set up Azure Artifact Signing
        if: runner.os == 'Windows' && env.SIGNS_WINDOWS == 'true'
        shell: pwsh
        env:
          ENDPOINT: ${{ vars.AZURE_SIGNING_ENDPOINT }}
          ACCOUNT: ${{ vars.AZURE_SIGNING_ACCOUNT }}
          CERTIFICATE_PROFILE: ${{ vars.AZURE_SIGNING_PROFILE }}
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $client = 'Microsoft.ArtifactSigning.Client'
          nuget install $client -Version 1.0.128 -ExcludeVersion -OutputDirectory $env:RUNNER_TEMP
          $library = Get-Item "$env:RUNNER_TEMP/$client/bin/x64/Azure.CodeSigning.Dlib.dll"
          $account = Join-Path $env:RUNNER_TEMP signing.json
          @{
            Endpoint = $env:ENDPOINT
            CodeSigningAccountName = $env:ACCOUNT
            CertificateProfileName = $env:CERTIFICATE_PROFILE
          } | ConvertTo-Json | Set-Content $account
          "TALKCUE_AZURE_CLIENT=$($library.FullName)", "TALKCUE_AZURE_ACCOUNT=$account" >> $env:GITHUB_ENV

      - name: Take the macOS certificate
        if: runner.os == 'macOS' && env.SIGNS_MACOS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM: ${{ secrets.APPLE_TEAM }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db file=$RUNNER_TEMP/certificate.p12 key=$(uuidgen)
          security create-keychain -p "$key" "$keychain"
          security set-keychain-settings "$keychain"
          security unlock-keychain -p "$key" "$keychain"
          security list-keychains -d user -s "$keychain" login.keychain
          base64 --decode <<<"$CERTIFICATE" >"$file"
          security import "$file" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          rm "$file"
          security set-key-partition-list -S apple-tool:,apple: -s -k "$key" "$keychain" >/dev/null
          echo "TALKCUE_SIGNING_IDENTITY=Developer ID Application" >>"$GITHUB_ENV"
          if [[ $APPLE_ID ]]; then
            xcrun notarytool store-credentials talkcue --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" \
              --team-id "$APPLE_TEAM"
            echo TALKCUE_NOTARY_PROFILE=talkcue >>"$GITHUB_ENV"
          fi

      - name: Build
        env:
          AZURE_TENANT_ID: ${{ runner.os == 'Windows' && secrets.AZURE_TENANT_ID || '' }}
          AZURE_CLIENT_ID: ${{ runner.os == 'Windows' && secrets.AZURE_CLIENT_ID || '' }}
          AZURE_CLIENT_SECRET: ${{ runner.os == 'Windows' && secrets.AZURE_CLIENT_SECRET || '' }}
        run: python packaging/make_installer.py ${{ inputs.cuda && '--cuda' || '' }}

      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error

      - name: Test the exports of video with the installers' FFmpeg
        if: runner.os == 'Linux' && !inputs.cuda
        run: |
          build/cpu/venv/bin/pip install --constraint constraints.txt hypothesis pytest pytest-qt
          build/cpu/venv/bin/pytest tests/engine/video

      - name: Try it in a bare Debian
        if: runner.os == 'Linux' && !inputs.cuda
        run: sudo packaging/prove_deb.sh dist/*.deb dist/*.tar.zst

      - name: Try it on Windows
        if: runner.os == 'Windows' && !inputs.cuda
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          Start-Process (Get-Item dist/*-setup.exe) /S -Wait
          $folder = "$env:LOCALAPPDATA/Programs/Talkcue"
          # As under a user's name that is not ASCII, which some native libraries cannot open on Windows.
          $env:HF_HUB_CACHE = "$env:RUNNER_TEMP/José 田中/hub"
          $env:TALKCUE_CACHE = "$env:RUNNER_TEMP/José 田中/talkcue"
          & "$folder/talkcue.exe" transcribe $env:SAMPLE --to fr --format srt,talkcue -o out
          if (-not (Select-String vaccins out/sample-talk.fr.srt)) { throw 'The sample was not subtitled.' }
          & "$folder/talkcue.exe" burn out/sample-talk.fr.srt --video $env:SAMPLE -o out/burnt.mp4

          $window = Start-Process "$folder/talkcue-window.exe" out/sample-talk.talkcue -PassThru
          for ($seconds = 0; $window.MainWindowTitle -notmatch 'sample-talk'; $seconds++) {
            if ($window.HasExited -or $seconds -ge 120) { throw 'The window did not open the project.' }
            Start-Sleep 1
            $window.Refresh()
          }
          if (-not ($window.CloseMainWindow() -and $window.WaitForExit(60000))) { throw 'The window did not close.' }

          Start-Process "$folder/uninstall.exe" /S -Wait
          if (Test-Path "$folder/talkcue.exe") { throw 'Talkcue was not removed.' }

      - name: Try it on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/disk"
          talkcue=$RUNNER_TEMP/disk/Talkcue.app/Contents/MacOS/talkcue
          "$talkcue" transcribe "$SAMPLE" --to fr --format srt,talkcue -o out
          grep -i vaccins out/sample-talk.fr.srt
          "$talkcue" burn out/sample-talk.fr.srt --video "$SAMPLE" -o out/burnt.mp4

          "$talkcue" out/sample-talk.talkcue &
          window=$!
          # macOS tells any program who owns a window and how wide it is, but not its title.
          swift - "$window" <<'SWIFT'
          import CoreGraphics
          import Foundation
          for _ in 0..<120 {
              let windows = CGWindowListCopyWindowInfo(.optionOnScreenOnly, kCGNullWindowID) as? [[String: Any]] ?? []
              for window in windows where window["kCGWindowOwnerPID"] as? Int == Int(CommandLine.arguments[1]) {
                  let width = (window["kCGWindowBounds"] as? [String: Any])?["Width"] as? Double ?? 0
                  if width > 700 { exit(0) }
              }
              sleep(1)
          }
          fatalError("The window did not open.")
          SWIFT
          sleep 10
          kill "$window" # which fails if it has crashed meanwhile

  draft:
    if: github.ref_type == 'tag' && !inputs.cuda
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: installers-*
          merge-multiple: true
      - name: Fetch the source code of the LGPL libraries
        run: |
          sort --unique talkcue-*-sources.txt | xargs curl --fail --fail-early --location --remote-name-all
          rm talkcue-*-sources.txt
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          files=(*)
          sha256sum "${files[@]}" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes "${files[@]}" SHA256SUMS
