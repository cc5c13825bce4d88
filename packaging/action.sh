#!/usr/bin/env bash
# The one step of action.yml. Its inputs come as variables, so that none is ever read as shell code.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# xargs splits words and honours quotes, and expands nothing.
lines=$(xargs printf '%s\n' <<<"$MCPRACE_ARGS") || exit 2
mapfile -t words <<<"$lines"

began=$(mktemp)
trap 'rm -f "$began"' EXIT
code=0
"$root/scripts/mcprace" "$MCPRACE_COMMAND" --out "$MCPRACE_OUT" ${lines:+"${words[@]}"} || code=$?

if [ "$MCPRACE_OUT/summary.md" -nt "$began" ]; then cat "$MCPRACE_OUT/summary.md" >>"$GITHUB_STEP_SUMMARY"; fi
echo "exit-code=$code" >>"$GITHUB_OUTPUT"
exit "$code"
