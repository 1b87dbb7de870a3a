#!/usr/bin/env bash
# Runs the doctor, every test that needs a GPU, and the transfer benchmark, on this host's cards.
# Arguments go to Maven. A part that fails does not stop the next.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/toolchain.sh
source "$root/scripts/toolchain.sh"
baton=$root/baton

# Without a GPU every test would be skipped, and the run would seem to pass.
report=$("$baton" doctor --json) || true
if ! [[ $report =~ \"device\":\"(cuda|rocm)\",\"address\" ]]; then
  die "found no usable GPU; ./baton doctor says why"
fi
device=${BASH_REMATCH[1]}

failed=()
"$baton" doctor --device "$device" || failed+=(doctor)
"$baton" test -Dgroups=gpu "$@" || failed+=(tests)
"$baton" bench transfer --device "$device" || failed+=(benchmark)
[[ ${#failed[@]} == 0 ]] || die "failed on $device: ${failed[*]}"
say "All passed on $device."
