#!/usr/bin/env bash
# Lints and type-checks the Python in tooling, with tools that it installs into .tools.
set -euo pipefail
cd "$(dirname "$0")/../.."

venv=.tools/python-checks
[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check "ruff~=0.14.0" "mypy~=1.18.0"

"$venv/bin/ruff" check --no-cache --line-length 120 tooling
"$venv/bin/ruff" format --no-cache --line-length 120 --check tooling
# SciPy and DSPy are installed only by the scripts that use them.
"$venv/bin/mypy" --strict --ignore-missing-imports --cache-dir "$venv/cache" tooling
