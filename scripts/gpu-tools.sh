#!/usr/bin/env bash
# Installs what checks the GPU code without a GPU; without it those tests are skipped. Run it on
# Debian 12. All of it goes into the checkout.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/toolchain.sh
source "$root/scripts/toolchain.sh"

gpu=$tools/gpu
[[ ! -e $gpu/installed ]] || exit 0

# HIP's runtime and compiler, CUDA 12's compiler, and cuda.h with the stub of NVIDIA's driver.
install gpu hip-runtime-amd=6.3.3 cuda-nvrtc=12.9 cuda-cudart-dev_linux-64=12.9 \
  cuda-driver-dev_linux-64=12.9 'python>=3.12' pip || die "could not install HIP and NVRTC"
ln -s libcuda.so "$gpu/targets/x86_64-linux/lib/stubs/libcuda.so.1"
install gpu-cuda13 --no-deps cuda-nvrtc=13.0 || die "could not install NVRTC 13"

# That runtime comes without headers. Debian has those of an older HIP, and AMD's Python bindings
# are generated from those of a newer HIP and hipBLAS.
cd "$gpu"
apt-get download -qq libamdhip64-dev || { apt-get update -qq && apt-get download -qq libamdhip64-dev; }
dpkg --extract libamdhip64-dev_*.deb debian
bin/python -m pip install --quiet --root-user-action ignore --no-deps --no-compile --target amd \
  rocm-bindings-{core,hip,libraries}==10.0.0.0.1.2 || die "could not install AMD's bindings"
touch installed
