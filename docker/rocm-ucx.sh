#!/bin/sh
# Links BATON_UCX_LIB to the base image's UCX for ROCm, or fails the build. Before 1.23 UCX drops
# rocm_ipc, without a word, from endpoints that survive a peer's death.
set -eu
refuse() {
  echo "The base image needs UCX 1.23.0-rc1 or newer with its ROCm modules, but $1." >&2
  exit 1
}

# It may be installed, or lie in NIXL's wheel with a hash in each name, as in vLLM's image.
module=$(find /opt /usr -path '*/ucx/libuct_rocm*.so*' | sort | head -n 1)
[ -n "$module" ] || refuse "it has no ucx/libuct_rocm.so under /opt or /usr"
folder=${module%/ucx/*}
for name in libucm libucs libuct libucp; do
  [ -e "$folder/$name.so.0" ] || ln -s "$folder/$name"-*.so.0* "$folder/$name.so.0"
done
ln -s "$folder" "$BATON_UCX_LIB"

# The doctor loads UCX and its Java binding as a node does.
report=$(baton doctor --device cpu --json) || true
version=$(echo "$report" | tr -d ' \n' | sed -n 's/.*"ucx":{"version":"\([0-9.]*\).*/\1/p')
[ -n "$version" ] || refuse "Baton cannot load the one in $folder: $report"
printf '1.23\n%s\n' "$version" | sort -VC || refuse "$folder has $version"
echo "Using UCX $version from $folder"
