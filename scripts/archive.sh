#!/usr/bin/env bash
# archive.sh VERSION JDK: packs target/baton/lib with a Java runtime, UCX, the chart and the manual.
# Maven calls it.
set -euo pipefail
cd "$(dirname "$0")/.."
name=baton-$1
platform=$(uname -sm | tr 'A-Z ' 'a-z-')
stage=target/archive/$name

rm -rf target/archive
mkdir -p "$stage"
scripts/archive-files.sh "$stage"
cp -R target/baton/lib "$stage"

modules=java.base,java.desktop,java.logging,java.management,java.naming,java.net.http,java.sql
modules+=,java.xml,jdk.httpserver,jdk.incubator.vector,jdk.management,jdk.net,jdk.unsupported
"$2/bin/jlink" --add-modules "$modules" --no-header-files --no-man-pages \
  --strip-java-debug-attributes --generate-cds-archive --output "$stage/runtime"
rm -f "$stage"/runtime/lib/server/classes_{nocoops*,coh}.jsa

if [[ -n ${BATON_UCX_LIB:-} ]]; then
  mkdir -p "$stage/ucx/ucx"
  cp -P "$BATON_UCX_LIB"/libuc[mpst].so* "$stage/ucx"
  cp -P "$BATON_UCX_LIB"/ucx/libuc[mt]_*.so* "$stage/ucx/ucx"
  # conda keeps a package's licence in its cache, and says where in the environment.
  package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' \
    "$BATON_UCX_LIB"/../conda-meta/ucx-*.json 2>/dev/null || true)
  cp "$package/info/licenses/LICENSE" "$stage/ucx" 2>/dev/null ||
    echo "Found no copy of UCX's licence. Add it to ucx/ before you pass the archive on." >&2
else
  echo "BATON_UCX_LIB is not set, so the archive has no UCX of its own." >&2
fi

chmod -R go=rX "$stage" # an image runs it as another user, whatever the umask here
tar -C target/archive -czf "target/$name-$platform.tar.gz" "$name"
rm -rf target/archive
