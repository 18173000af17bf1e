#!/usr/bin/env bash
# Puts Node 24 with npm 12 in .tools/node-24, for the trials of installing.
set -euo pipefail
home="$(cd "$(dirname "$0")/../.." && pwd)/.tools/node-24"
if PATH="$home/bin:$PATH" "$home/bin/npm" --version 2>/dev/null | grep -q '^12\.'; then exit 0; fi

command -v micromamba >/dev/null || {
  echo "Node 24 comes from conda-forge, which needs micromamba on PATH." >&2
  exit 1
}
rm -rf "$home"
micromamba create --quiet --yes --always-copy --prefix "$home" --override-channels --channel conda-forge 'nodejs>=24.15,<25'
PATH="$home/bin:$PATH" npm install --global --prefix "$home" --loglevel=error --no-audit --no-fund npm@12
