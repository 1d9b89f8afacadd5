#!/bin/sh
# Installs a package of operators for ascsim. It names the sources that it was built from, so keep those in place.
set -eu
vendor=@vendor@
root=${ASCEND_OPP_PATH:-}
for option in "$@"; do
  case $option in
    --install-path=/*) root=${option#*=} ;;
    --quiet | --force) ;;
    *) echo "$0: expected --install-path=ABSOLUTE_FOLDER, --quiet or --force, not $option" >&2 && exit 2 ;;
  esac
done
[ -n "$root" ] || { echo "$0: give --install-path, or run \`ascsim env\` first" >&2 && exit 2; }

folder=$root/vendors/$vendor
mkdir -p "$folder/bin"
tail -n "+$(($(grep -an -m 1 '^exit 0$' "$0" | cut -d : -f 1) + 1))" "$0" | tar -xzf - -C "$root/vendors"
cat >"$folder/bin/set_env.bash" <<END
export ASCEND_CUSTOM_OPP_PATH="$folder\${ASCEND_CUSTOM_OPP_PATH:+:\$ASCEND_CUSTOM_OPP_PATH}"
export LD_LIBRARY_PATH="$folder/op_api/lib\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}"
END

# The latest package comes first.
config=$root/vendors/config.ini
touch "$config"
others=$(sed -n 's/^load_priority=//p' "$config" | tr , '\n' | grep -vxF "$vendor" | paste -sd , -)
echo "load_priority=$vendor${others:+,$others}" >"$config"
echo "installed in $folder"
echo SUCCESS
exit 0
