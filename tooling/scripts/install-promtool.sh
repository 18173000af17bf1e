#!/usr/bin/env bash
# Puts promtool in .tools/bin, unless it is on PATH. The package is unpacked, not installed, so no service starts.
set -uo pipefail
bin="$(cd "$(dirname "$0")/../.." && pwd)/.tools/bin"
if command -v promtool >/dev/null || [ -x "$bin/promtool" ]; then exit 0; fi

work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
mkdir -p "$bin"
cd "$work" || exit 1

from_debian() {
  # Package lists of its own: a new machine has none, and refreshing the system's needs root.
  local apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
  mkdir -p lists/partial cache && "${apt[@]}" update || return
  # Up to Debian 12 it is part of the prometheus package.
  "${apt[@]}" download promtool 2>/dev/null || "${apt[@]}" download prometheus || return
  dpkg-deb --extract ./*.deb debian && cp debian/usr/bin/promtool "$bin/"
}

from_conda_forge() {
  micromamba create --quiet --yes --prefix "$work/conda" --override-channels --channel conda-forge prometheus &&
    cp conda/bin/promtool "$bin/"
}

{ command -v apt-get >/dev/null && from_debian; } || { command -v micromamba >/dev/null && from_conda_forge; } || {
  echo "promtool could not be fetched from Debian or conda-forge. Put it on PATH and run this again." >&2
  exit 1
}
