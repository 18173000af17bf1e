#!/usr/bin/env bash
# Checks the GitHub workflows with actionlint, which it installs into .tools unless it is on PATH.
set -uo pipefail
cd "$(dirname "$0")/../.." || exit 1
prefix="$PWD/.tools/actionlint"
PATH="$PATH:$prefix/bin"

command -v actionlint >/dev/null ||
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge actionlint=1.7 || {
  echo "actionlint could not be fetched from conda-forge. Put it or micromamba on PATH and run this again." >&2
  exit 1
}
actionlint .github/workflows/*.yml
