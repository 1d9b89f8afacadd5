#!/bin/sh
# pack.sh FOLDER INSTALLER: writes a script that installs the folder, and holds it as an archive.
set -eu
vendor=$(basename "$1")
mkdir -p "$(dirname "$2")"
{
  sed "s/@vendor@/$vendor/" "$(dirname "$0")/install.sh"
  tar -czf - -C "$(dirname "$1")" "$vendor"
} >"$2"
chmod +x "$2"
