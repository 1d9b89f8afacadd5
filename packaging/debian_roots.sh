# shellcheck shell=bash
# Unpacks Debian packages into folders under build/roots. The machine's own packages and apt's state stay as they are.

roots=$PWD/build/roots
# Debian 11 has glibc 2.31 and the C++ library of GCC 10, the oldest that the archive runs on.
old_suite=bullseye
new_suite=bookworm

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

debian_name_of() {
  case $1 in
    x86_64) echo amd64 ;;
    aarch64) echo arm64 ;;
    *) fail "the architecture must be x86_64 or aarch64, not $1" ;;
  esac
}

mirror_of() {
  local mirror
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [[ $1 != "$old_suite" ]] || mirror=${OLD_DEBIAN_MIRROR:-$mirror}
  [[ -n $mirror ]] || fail "apt knows no Debian mirror; run apt-get update"
  echo "$mirror"
}

# apt_in SUITE ARCHITECTURE ARGUMENT...: apt-get, on a system of that kind with nothing installed.
apt_in() {
  local state=$roots/apt/$1-$2 architecture mirror
  architecture=$(debian_name_of "$2")
  local apt=(apt-get -qq -o "Dir::State=$state" -o "Dir::State::status=/dev/null" -o "Dir::Cache=$state"
    -o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=- -o "APT::Architecture=$architecture"
    -o "APT::Architectures=$architecture" -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none)
  if [[ ! -e $state/updated ]]; then
    mirror=$(mirror_of "$1")
    mkdir -p "$state/lists/partial"
    local origin="[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main"
    echo "deb $origin" >"$state/sources.list"
    [[ $1 != "$new_suite" ]] || echo "deb-src $origin" >>"$state/sources.list"
    "${apt[@]}" update --error-on=any
    touch "$state/updated"
  fi
  "${apt[@]}" "${@:3}"
}

# unpack ROOT SUITE ARCHITECTURE PACKAGE...: only those packages. ROOT/packages.txt lists what ROOT holds.
unpack() {
  local root=$1 package missing=() downloads link
  for package in "${@:4}"; do
    grep -qsF -- "/$package/" "$root/packages.txt" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  mkdir -p "$root"
  downloads=$(mktemp -d "$roots/downloads.XXXXXX")
  (cd "$downloads" && apt_in "$2" "$3" download "${missing[@]}")
  for package in "$downloads"/*.deb; do
    dpkg-deb --extract "$package" "$root"
    # shellcheck disable=SC2016 # dpkg-deb expands it
    dpkg-deb --show --showformat "$2"'/${Package}/${Version}\n' "$package" >>"$root/packages.txt"
  done
  rm -r "$downloads"
  # An absolute link would lead out of the root.
  find "$root" -lname '/*' -print0 | while IFS= read -r -d '' link; do
    ln -sfnr "$root$(readlink "$link")" "$link"
  done
}

# with_dependencies SUITE ARCHITECTURE PACKAGE...
with_dependencies() {
  apt_in "$1" "$2" install --simulate --no-install-recommends "${@:3}" | awk '$1 == "Inst" { print $2 }'
}

# unpack_sysroot ARCHITECTURE: what the archive is compiled against, as $roots/ARCHITECTURE.
unpack_sysroot() {
  unpack "$roots/$1" "$old_suite" "$1" base-files libc6 libc6-dev linux-libc-dev libgcc-s1 libgcc-10-dev libstdc++6 \
    libstdc++-10-dev libboost1.74-dev libboost-{context,filesystem}{1.74.0,1.74-dev} libdw1 libdw-dev libelf1 libelf-dev \
    libbz2-1.0 liblzma5 liblzma-dev zlib1g zlib1g-dev libseccomp2 libseccomp-dev libsystemc libsystemc-dev libxxhash0 \
    libxxhash-dev
  # Debian 11 lacks these, or they are too old there. They are only headers, or need nothing of a later glibc.
  local newer=(libcli11-dev libutfcpp-dev nlohmann-json3-dev libhwy1 libhwy-dev)
  [[ $1 != x86_64 ]] || newer+=(libzydis4.0 libzydis-dev libzycore1.4 libzycore-dev)
  unpack "$roots/$1" "$new_suite" "$1" "${newer[@]}"
}

# use_compiler_for ARCHITECTURE: puts ARCHITECTURE-linux-gnu-g++-12 and its binutils on the path.
use_compiler_for() {
  local host target=${1/_/-}-linux-gnu
  host=$(uname -m)
  [[ $1 != "$host" ]] || return 0
  unpack "$roots/tools" "$new_suite" "$host" {cpp-12,gcc-12,g++-12,binutils}-"$target" \
    "libgcc-12-dev-$(debian_name_of "$1")-cross"
  export PATH=$roots/tools/usr/bin:$PATH LD_LIBRARY_PATH=$roots/tools/usr/lib/$host-linux-gnu
}
