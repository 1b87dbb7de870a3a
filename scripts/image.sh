#!/usr/bin/env bash
# image.sh CONTEXT [cpu|cuda|rocm [BUILD OPTION...]]: builds an image from a folder that has docker/
# and, in target/, the release archive. The launchers of a checkout and of an archive call it.
set -euo pipefail
die() { echo "baton: $*" >&2 && exit 1; }

context=$1 device=${2:-cpu}
[[ $device =~ ^(cpu|cuda|rocm)$ ]] || die "usage: baton image cpu|cuda|rocm [BUILD OPTION...]"
[[ $(uname -sm) == "Linux x86_64" ]] || die "an image holds this host's Java, so build it on x86-64 Linux."
builder=${BATON_BUILDER:-$(command -v docker || command -v podman)} || die "found no docker or podman."
version=$(sed -n 's/^ARG VERSION=//p' "$context/docker/Dockerfile")
options=(--file "$context/docker/Dockerfile" --target "$device" --tag "baton:$version-$device")
if [[ $device == rocm ]]; then options+=(--build-arg BASE=vllm/vllm-openai-rocm:latest); fi
exec "$builder" build "${options[@]}" "${@:3}" "$context"
