#!/bin/sh
# cuda-libraries.sh true|false: fills /opt/cuda with what Baton and its UCX load, and NIXL if true.
set -eu
case $1 in true | false) ;; *) echo "NIXL must be true or false, not '$1'" >&2 && exit 1 ;; esac

export MAMBA_ROOT_PREFIX=/tmp/mamba
create() { micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@"; }

# The archive's UCX needs a newer rdma-core than Debian's. NIXL needs OpenSSL 3.
create /opt/cuda cuda-version=13.0 libcublas cuda-nvrtc cuda-cudart rdma-core openssl=3
mkdir /opt/cuda/licenses
find "$MAMBA_ROOT_PREFIX" -path '*/info/licenses' | while read -r licenses; do
  cp -R "$licenses" "/opt/cuda/licenses/$(basename "${licenses%/info/licenses}")"
done
find /opt/cuda \( -name 'libcublas.so*' -o -name 'libnvblas*' -o -name '*.alt.so*' \) -delete

if [ "$1" = true ]; then
  create /tmp/python python=3.12 pip
  /tmp/python/bin/python -m pip install --quiet --no-deps --no-compile --target /opt/cuda/nixl \
    nixl-cu13==1.5.2
fi
