#!/usr/bin/env bash
# The steps of action.yml, for bash 3.2 and newer. Its inputs come as variables, so that none is ever read as shell code.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

if [ "${1:-}" = key ]; then
  sum=$(cd "$root" && find pom.xml fixtures/pom.xml fixtures/src/main suites/*/pom.xml suites/*/src/main -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
  echo "key=mcprace-$sum" >>"$GITHUB_OUTPUT"
  exit
fi

# xargs splits words and honours quotes, and expands nothing.
words=()
add_words() {
  local lines word
  lines=$(xargs printf '%s\n' <<<"$1") || exit 2
  if [ -n "$lines" ]; then while IFS= read -r word; do words+=("$word"); done <<<"$lines"; fi
}

if [ -n "${MCPRACE_PROGRAM:-}" ]; then
  add_words "$MCPRACE_PROGRAM"
else
  MCPRACE_BUILD=${MCPRACE_BUILD:-$root/target/action}
  if [ "${1:-}" = build ] || [ ! -f "$MCPRACE_BUILD/lib/mcprace.jar" ]; then
    "$root/scripts/mcprace" --version >&2
    mkdir -p "$MCPRACE_BUILD/lib"
    cp "$root/suites/cli/target/mcprace.jar" "$MCPRACE_BUILD/lib/"
  fi
  cp -R "$root/packaging/bin" "$MCPRACE_BUILD/"
  words=("$MCPRACE_BUILD/bin/mcprace")
fi
if [ "${1:-}" = build ]; then exit; fi
words+=("$MCPRACE_COMMAND" --out "$MCPRACE_OUT")
add_words "$MCPRACE_ARGS"

# Not by its time, which bash 3.2 knows only to the second.
stamp() { cksum "$MCPRACE_OUT/report.json" 2>/dev/null || true; }
before=$(stamp)
code=0
"${words[@]}" || code=$?

if [ "$(stamp)" != "$before" ]; then cat "$MCPRACE_OUT/summary.md" >>"$GITHUB_STEP_SUMMARY"; fi
echo "exit-code=$code" >>"$GITHUB_OUTPUT"
exit "$code"
