# Installs what the tests and checks need, outside the checkout and outside go.mod.
# scripts/test and .ci/run source this file. What cannot be installed is left missing.
# shellcheck shell=bash

tools=${XDG_CACHE_HOME:-$HOME/.cache}/gokernel-tools
export PATH=$PATH:$tools/cuda/bin

golangci_lint_version=2.12.2

have() { command -v "$1" > /dev/null; }

# apt_install PACKAGE...: installs those that are not there, where apt exists and we may use it.
apt_install() {
  have apt-get || return 0
  local package missing=() sudo=()
  for package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  echo "installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq || true # one unreachable source need not matter
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" > /dev/null
}

# conda_install DIRECTORY PACKAGE: makes an environment that holds a package of conda-forge.
conda_install() {
  local conda
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  echo "installing $2 in $1"
  rm -rf "$1" # what an interrupted installation left
  "$conda" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "$2" > /dev/null
}

install_opencl() {
  apt_install ocl-icd-libopencl1 pocl-opencl-icd oclgrind || echo "could not install PoCL and Oclgrind" >&2
}

install_mpi() {
  have mpirun || apt_install openmpi-bin || echo "could not install Open MPI" >&2
}

install_ptxas() {
  have ptxas || conda_install "$tools/cuda" cuda-nvcc-tools ||
    echo "could not install ptxas: that takes micromamba or conda, or the CUDA toolkit on PATH" >&2
}

# oclgrind_library prints the path of Oclgrind's OpenCL driver, or fails.
oclgrind_library() {
  have oclgrind || return 1
  local prefix library
  prefix=$(dirname "$(command -v oclgrind)")/..
  for library in "$prefix"/lib{,64,/oclgrind,64/oclgrind}/liboclgrind-rt-icd.so; do
    [ -e "$library" ] && echo "$library" && return
  done
  return 1
}

# golangci_lint ARGUMENT...: runs the pinned version, which it installs first if need be.
golangci_lint() {
  local home=$tools/golangci-lint-$golangci_lint_version
  [ -x "$home/bin/golangci-lint" ] ||
    conda_install "$home" "golangci-lint=$golangci_lint_version" ||
    GOBIN=$home/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_lint_version" ||
    return
  # Its cache replays findings under the paths of the checkout where it first made them, which no exclusion matches.
  GOLANGCI_LINT_CACHE=$tools/lint-cache/$(pwd -P | cksum | cut -d ' ' -f 1) "$home/bin/golangci-lint" "$@"
}
