#!/bin/sh
# Links BATON_UCX_LIB to the UCX for ROCm that lies under the given folders, or else to Baton's own,
# and says what the image can do with it. The mapped path needs no UCX, so any base will do.
set -eu
use_own() {
  ln -sfn /opt/baton/ucx "$BATON_UCX_LIB"
  echo "Using Baton's own UCX, since $1. KV is mapped within a Pod, and staged between Pods." >&2
  exit 0
}

[ $# -gt 0 ] || set -- /opt /usr

# It may be installed, or lie in NIXL's wheel with a hash in each name, as in vLLM's image.
module=$(find "$@" -path '*/ucx/libuct_rocm*.so*' | sort | head -n 1)
[ -n "$module" ] || use_own "the base has no ucx/libuct_rocm.so under $*"
folder=${module%/ucx/*}
for name in libucm libucs libuct libucp; do
  [ -e "$folder/$name.so.0" ] || ln -sf "$folder/$name"-*.so.0* "$folder/$name.so.0"
done
ln -s "$folder" "$BATON_UCX_LIB"

# The doctor loads UCX and its Java binding as a node does.
report=$(baton doctor --device cpu --json) || true
version=$(echo "$report" | tr -d ' \n' | sed -n 's/.*"ucx":{"version":"\([0-9.]*\).*/\1/p')
[ -n "$version" ] || use_own "Baton cannot load the one in $folder: $report"
echo "Using UCX $version from $folder"
# Before 1.23 UCX drops rocm_ipc from endpoints that survive a peer's death.
printf '1.23\n%s\n' "$version" | sort -VC ||
  echo "Within a Pod KV takes the mapped path. The direct path over rocm_ipc needs UCX 1.23." >&2
