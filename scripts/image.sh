# shellcheck shell=bash
# What the launchers of a checkout and of an archive share for 'baton image'. Each defines die.

# choose_image [cpu|cuda|rocm]: fails at once if that image cannot be built here.
choose_image() {
  device=${1:-cpu}
  [[ $device =~ ^(cpu|cuda|rocm)$ ]] || die "usage: baton image cpu|cuda|rocm [BUILD OPTION...]"
  [[ $(uname -sm) == "Linux x86_64" ]] || die "an image holds this host's Java, so build it on x86-64 Linux."
  builder=${BATON_BUILDER:-$(command -v docker || command -v podman)} || die "found no docker or podman."
}

# image_version FOLDER
image_version() { sed -n 's/^ARG VERSION=//p' "$1/docker/Dockerfile"; }

# build_image FOLDER [BUILD OPTION...]: the folder has docker/, and the release archive in target/.
build_image() {
  local options=(--file "$1/docker/Dockerfile" --target "$device" --tag "baton:$(image_version "$1")-$device")
  if [[ $device == rocm ]]; then options+=(--build-arg BASE=vllm/vllm-openai-rocm:latest); fi
  "$builder" build "${options[@]}" "${@:2}" "$1"
}
