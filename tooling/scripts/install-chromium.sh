#!/usr/bin/env bash
# Installs Debian's Chromium for the dashboard's tests, unless one is there.
set -uo pipefail
[ -n "${WHETSTONE_CHROMIUM:-}" ] && exit 0
for name in chromium chromium-browser google-chrome; do
  command -v "$name" >/dev/null && exit 0
done

export DEBIAN_FRONTEND=noninteractive
{ [ "$(id -u)" -eq 0 ] && apt-get -qq update && apt-get -qq install --yes --no-install-recommends chromium fonts-liberation; } || {
  echo "Chromium could not be installed: that takes root and apt-get. Put it on PATH, or set WHETSTONE_CHROMIUM." >&2
  exit 1
}
