# shellcheck shell=bash
# Copies programs of this system into another root, which is each function's first argument.

copy_file() {
  mkdir -p "$1${2%/*}"
  cp -L "$2" "$1$2"
}

# The system's libraries that the given files link to.
copy_libraries() {
  local root=$1 library
  shift
  for library in $(ldd "$@" 2>/dev/null | grep -oE '/(usr/)?lib[^ :]* \(0x' | cut -d' ' -f1 | sort -u); do
    if [[ -f $library && $library != */jvm/* ]]; then
      copy_file "$root" "$library"
    fi
  done
}

copy_program() {
  copy_file "$1" "$2"
  copy_libraries "$1" "$2"
}

# Records which of Debian's packages the files outside /opt came from, where scanners look for that in an image that has
# no dpkg, and adds each package's copyright file. On a system with no dpkg it only warns.
copy_package_records() {
  local root=$1 file package
  if ! command -v dpkg-query >/dev/null; then
    echo "There is no dpkg here, so the image will not say which packages its C libraries came from." >&2
    return
  fi
  mkdir -p "$root/var/lib/dpkg/status.d"
  for package in $(
    find "$root" -type f ! -path "$root/opt/*" -printf '/%P\n' | while read -r file; do
      # Since /lib became a link to /usr/lib, a package may list a file under either.
      file=$(readlink -f "$file")
      dpkg-query --search "$file" "${file#/usr}" 2>/dev/null | grep -v '^diversion' | cut -d' ' -f1 || true
    done | sed 's/[:,]$//' | sort -u
  ); do
    dpkg-query --status "$package" >"$root/var/lib/dpkg/status.d/${package%:*}"
    [[ ! -f /usr/share/doc/${package%:*}/copyright ]] || copy_file "$root" "/usr/share/doc/${package%:*}/copyright"
  done
  # Those files refer to the licences here.
  for file in /usr/share/common-licenses/{GPL-2,GPL-3,LGPL-2.1}; do
    [[ ! -f $file ]] || copy_file "$root" "$file"
  done
  copy_file "$root" /etc/os-release
}

# Newer releases of glibc have C.UTF-8 built in, and no such directory.
copy_locale() {
  if [[ -d /usr/lib/locale/C.utf8 ]]; then
    mkdir -p "$1/usr/lib/locale"
    cp -rL /usr/lib/locale/C.utf8 "$1/usr/lib/locale/"
  fi
}
