#!/usr/bin/env bash
# Installs PostgreSQL's programs for the tests, unless they are there. It makes no cluster and starts no server.
set -uo pipefail
prefix="$(cd "$(dirname "$0")/../.." && pwd)/.tools/postgres"
if command -v initdb >/dev/null || compgen -G "/usr/lib/postgresql/*/bin/initdb" >/dev/null || [ -x "$prefix/bin/initdb" ]; then
  exit 0
fi

# First for root, whose tests run the server as nobody, who may be unable to enter this folder.
from_debian() (
  export DEBIAN_FRONTEND=noninteractive
  settings=/etc/postgresql-common/createcluster.d/whetstone.conf
  trap 'rm -f "$settings"' EXIT
  mkdir -p "$(dirname "$settings")" && echo "create_main_cluster = false" >"$settings" &&
    apt-get -qq update && apt-get -qq install --yes --no-install-recommends postgresql
)

from_conda_forge() {
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge postgresql
}

{ [ "$(id -u)" -eq 0 ] && command -v apt-get >/dev/null && from_debian; } ||
  { command -v micromamba >/dev/null && from_conda_forge; } || {
  echo "PostgreSQL could not be fetched from Debian or conda-forge. Put initdb on PATH and run this again." >&2
  exit 1
}
