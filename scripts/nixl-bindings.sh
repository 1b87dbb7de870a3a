#!/usr/bin/env bash
# Regenerates the Java bindings of NIXL's C API with the jextract on the PATH. The build does not need it.
set -euo pipefail
cd "$(dirname "$0")/../kv-transfer/src/main"
fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT

jextract --output "$fresh" --target-package dev.baton.transfer.nixl.capi --header-class-name Capi \
  jextract/nixl.h
rm -rf generated
mkdir generated
cp -R "$fresh"/. generated
