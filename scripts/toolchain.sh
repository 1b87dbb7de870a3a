# shellcheck shell=bash
# Finds a JDK, Maven, UCX and NIXL, and installs what is missing into the checkout.

tools=${root:?}/.tools

say() { printf '%s\n' "$*" >&2; }
die() { say "baton: $*" && exit 1; }
has() { command -v "$1" >/dev/null; }

# install NAME ARGUMENT...: fails if there is no installer, or if it does not succeed.
install() {
  local installer
  for installer in micromamba mamba conda; do
    has "$installer" || continue
    say "Installing from conda-forge into $tools/$1"
    rm -rf "${tools:?}/$1"
    "$installer" create --yes --quiet --prefix "$tools/$1" --override-channels --channel conda-forge \
      "${@:2}" >&2 && return
    rm -rf "${tools:?}/$1"
    return 1
  done
  return 1
}

is_jdk_25() { [[ -x $1/bin/javac ]] && grep -qs '^JAVA_VERSION="25[."]' "$1/release"; }

# Sets JAVA_HOME.
find_jdk() {
  local home on_path=
  if has javac; then on_path=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")"); fi
  for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* "${HOME:-}"/.sdkman/candidates/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home "$tools/jdk/lib/jvm"; do
    if is_jdk_25 "$home"; then
      export JAVA_HOME=$home
      return
    fi
  done
  install jdk openjdk=25 ||
    die "found no JDK 25. Install one and set JAVA_HOME, or install micromamba, mamba or conda."
  export JAVA_HOME=$tools/jdk/lib/jvm
}

# Sets MVN.
find_maven() {
  MVN=$(command -v mvn) || MVN=$tools/maven/bin/mvn
  [[ -x $MVN ]] || install maven --no-deps maven=3.9 ||
    die "found no Maven. Install it, or install micromamba, mamba or conda."
}

# Sets BATON_UCX_LIB if UCX can be had.
find_ucx() {
  if [[ -n ${BATON_UCX_LIB:-} ]]; then
    return
  elif [[ $(uname -sm) != "Linux x86_64" ]]; then
    say "UCX's Java binding has no build for $(uname -sm), so links cannot be direct."
  elif [[ -e $tools/ucx/lib/libucp.so.0 ]] || install ucx ucx=1.22; then
    export BATON_UCX_LIB=$tools/ucx/lib
  else
    say "UCX could not be installed. Unless the system has it, links cannot be direct."
    say "Install micromamba, mamba or conda, or set BATON_UCX_LIB to UCX's lib folder."
  fi
}

# asks_for_nixl ARGUMENT...: whether Baton's command line or its environment names that provider.
asks_for_nixl() {
  local provider=${BATON_PROVIDER:-} previous='' argument
  for argument; do
    if [[ $previous == --provider ]]; then provider=$argument; fi
    if [[ $argument == --provider=* ]]; then provider=${argument#*=}; fi
    previous=$argument
  done
  [[ $provider == [Nn][Ii][Xx][Ll] ]]
}

# Sets BATON_NIXL_LIB, or fails. The makers' wheel has parts that may not be passed on, so no archive has it.
find_nixl() {
  if [[ -n ${BATON_NIXL_LIB:-} ]]; then return; fi
  [[ $(uname -s) == Linux ]] || return 1
  if [[ ! -d $tools/nixl ]]; then
    local python=python3
    if ! "$python" -m pip --version >/dev/null 2>&1; then
      python=$tools/python/bin/python
      [[ -x $python ]] || install python python=3.12 pip || return 1
    fi
    say "Installing NIXL's wheel into $tools/nixl"
    rm -rf "$tools/nixl.part"
    # Baton uses only the wheel's C libraries, so it need not suit this Python.
    "$python" -m pip install --quiet --no-deps --no-compile --only-binary :all: --python-version 3.12 \
      --target "$tools/nixl.part" nixl-cu13==1.5.2 >&2 || return 1
    mv "$tools/nixl.part" "$tools/nixl"
  fi
  export BATON_NIXL_LIB=$tools/nixl
}
