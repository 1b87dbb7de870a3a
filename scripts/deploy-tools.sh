#!/usr/bin/env bash
# Installs what the tests of the image, the chart and its alerts need; without it they are skipped.
# Run it as root on Debian 12: podman comes from apt, and the rest goes into the checkout.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/toolchain.sh
source "$root/scripts/toolchain.sh"

if ! { has podman && has runc && has catatonit && has mmdebstrap; }; then
  apt-get update -qq
  apt-get install -qqy --no-install-recommends podman runc catatonit mmdebstrap >/dev/null
fi

# Unpacked, because installing the package would start a server.
if [[ ! -d $tools/prometheus ]]; then
  mkdir -p "$tools/prometheus.part"
  (
    cd "$tools/prometheus.part"
    apt-get download -qq prometheus || { apt-get update -qq && apt-get download -qq prometheus; }
    dpkg --extract prometheus_*.deb .
  )
  mv "$tools/prometheus.part" "$tools/prometheus"
fi

# The base image is the last part to appear, so the tests look for it.
base=$tools/kubernetes/base.tar
[[ ! -e $base ]] || exit 0
install kubernetes kubernetes-server=1.34 kubernetes-helm=4.2 etcd ||
  die "could not install Kubernetes' control plane and Helm"

# A small part of the Dockerfile's default base, made without a registry.
mmdebstrap --quiet --variant=extract --format=tar --include=base-files,dash,coreutils,libstdc++6 \
  bookworm "$base.part"
mv "$base.part" "$base"
