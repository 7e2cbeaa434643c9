# shellcheck shell=bash
# What the scripts in this folder share. Its own chatter goes to stderr.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ cmake make libopencv-{core,imgproc,imgcodecs,videoio,highgui,objdetect,dnn}-dev
  lib{avformat,swscale,swresample,jpeg,png,exif,tiff,webp,heif}-dev
  libeigen3-dev libboost-program-options-dev libfmt-dev nlohmann-json3-dev
  libcsv-dev libxxhash-dev libonnx-dev libprotobuf-dev doctest-dev
  lib{xtst,xext,xrandr,x11-xcb,xkbcommon-x11,evdev,asound2}-dev)
test_packages=(ffmpeg imagemagick xvfb openbox x11-xkb-utils curl zip unzip)
# Since Debian 13, the encoder that the tests make HEIC files with is a package of its own.
if grep -qsE '^(1[3-9]|[a-z]+/sid)' /etc/debian_version; then test_packages+=(libheif-plugin-x265); fi

install_packages() {
  local missing=() package
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian; assuming that the equivalents of these are installed: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq </dev/null >&2
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# build FOLDER "TARGET..." [CMAKE OPTIONS...]
build() {
  local folder=$root/$1 targets
  read -ra targets <<<"$2"
  shift 2
  install_packages "${build_packages[@]}"
  if [[ ! -e $folder/cmake_install.cmake || $# -gt 0 ]]; then
    cmake -S "$root" -B "$folder" --log-level=WARNING -DCMAKE_TARGET_MESSAGES=OFF "$@" </dev/null >&2
  fi
  cmake --build "$folder" --target "${targets[@]}" --parallel "$(nproc)" </dev/null >&2
}

# python_environment FOLDER [GROUP]: makes it if need be, with a dependency group of pyproject.toml.
python_environment() {
  install_packages python3-venv python3-dev
  [[ -x $root/$1/bin/pip ]] || python3 -m venv --upgrade-deps "$root/$1" >/dev/null
  (($# == 1)) || "$root/$1/bin/pip" install --quiet --group "$root/pyproject.toml:$2" >&2
}

# node_packages FOLDER PACKAGE...
node_packages() {
  command -v npm >/dev/null || install_packages npm
  npm install --silent --ignore-scripts --prefix "$root/$1" "${@:2}" >&2
}
