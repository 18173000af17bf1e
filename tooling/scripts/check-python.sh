#!/usr/bin/env bash
# Lints and type-checks the Python in tooling and the client, and builds the client's wheel, with tools that it installs into .tools.
set -euo pipefail
cd "$(dirname "$0")/../.."

venv=.tools/python-checks
tooling/scripts/install-python.sh
"$venv/bin/pip" install --quiet --disable-pip-version-check "ruff~=0.14.0" "mypy~=1.18.0" -r apps/python/requirements-dev.txt

"$venv/bin/ruff" check --no-cache --line-length 120 tooling
"$venv/bin/ruff" format --no-cache --line-length 120 --check tooling
# SciPy and DSPy are installed only by the scripts that use them.
"$venv/bin/mypy" --strict --ignore-missing-imports --cache-dir "$venv/cache" tooling

"$venv/bin/ruff" check --no-cache apps/python
"$venv/bin/ruff" format --no-cache --check apps/python
"$venv/bin/mypy" --strict --python-version 3.10 --cache-dir "$venv/cache" apps/python/src
"$venv/bin/pip" wheel --quiet --disable-pip-version-check --no-deps --wheel-dir "$venv/wheels" ./apps/python
