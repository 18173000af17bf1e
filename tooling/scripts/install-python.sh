#!/usr/bin/env bash
# Makes the virtual environment of the Python tests and checks, and installs Python for it where there is none.
set -uo pipefail
tools="$(cd "$(dirname "$0")/../.." && pwd)/.tools"
venv="$tools/python-checks"
"$venv/bin/python" -c "import pip" 2>/dev/null && exit 0

made_by() {
  "$1" -c "import sys, ensurepip; sys.exit(sys.version_info < (3, 10))" 2>/dev/null && "$1" -m venv --clear "$venv"
}

from_debian() {
  [ "$(id -u)" -eq 0 ] && command -v apt-get >/dev/null && apt-get -qq update &&
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends python3-venv &&
    made_by /usr/bin/python3
}

from_conda_forge() {
  command -v micromamba >/dev/null &&
    micromamba create --quiet --yes --prefix "$tools/python" --override-channels --channel conda-forge python=3.12 &&
    made_by "$tools/python/bin/python"
}

made_by python3 || from_debian || from_conda_forge || {
  echo "Python could not be fetched from Debian or conda-forge. Put python3 (3.10 or later) on PATH and run this again." >&2
  exit 1
}
