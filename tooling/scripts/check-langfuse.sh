#!/usr/bin/env bash
# Runs Langfuse's official SDKs, which it installs into .tools, against a server. An argument is a JUnit file to write.
set -euo pipefail
cd "$(dirname "$0")/../.."
export DO_NOT_TRACK=1

tools=.tools/langfuse
mkdir -p "$tools"
[ -x node_modules/.bin/tsx ] || npm run -s pnpm -- install
npm install --prefix "$tools" --silent --ignore-scripts --no-audit --no-fund --save-exact \
  @langfuse/{client,otel,tracing,vercel-ai-sdk}@5.11.1 ai@7.1.5 ai6@npm:ai@6.0.346 \
  @opentelemetry/api@1.9.1 @opentelemetry/sdk-trace-node@2.12.2
cp tooling/langfuse/*.mjs "$tools"
[ -x "$tools/venv/bin/pip" ] || python3 -m venv "$tools/venv"
"$tools/venv/bin/pip" install --quiet --disable-pip-version-check -r tooling/langfuse/requirements.txt

check=(node_modules/.bin/tsx --tsconfig tooling/tsconfig.json --test --test-reporter=spec --test-reporter-destination=stdout)
[ $# -eq 0 ] || check+=(--test-reporter=junit --test-reporter-destination="$1")
check+=(tooling/langfuse/check.ts)

# The SDKs' default address is their maker's cloud, so where it can be done they get no network but loopback.
if unshare --map-root-user --net ip link set lo up 2>/dev/null; then
  exec unshare --map-root-user --net bash -c 'ip link set lo up && exec "$@"' - "${check[@]}"
fi
echo "There is no network namespace here; the SDKs are held to loopback by their base URL alone." >&2
exec "${check[@]}"
