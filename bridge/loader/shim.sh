#!/bin/sh
# Stands in for llc and ld.lld, which take no flags from the environment, and runs the real one with the loader.
# A build may record this path and use it later with no mirpipe, when it must change nothing.
name=${0##*/}
folders=$PATH

# clang looks in the folders given with -B, and beside itself, before the PATH.
case $name in ld.lld*)
  parent=$(readlink "/proc/$PPID/exe" 2>/dev/null)
  case ${parent##*/} in clang*)
    given=$(tr '\0' '\n' <"/proc/$PPID/cmdline" | sed -n -e '/^-B$/{n;p;}' -e 's/^-B//p' | tr '\n' :)
    folders=$given${parent%/*}:$PATH
  esac
esac

while [ -n "$folders" ]; do
  folder=${folders%%:*}
  folders=${folders#"$folder"}
  folders=${folders#:}
  real=${folder:-.}/$name
  if [ -e "$folder/mirpipe-shim" ] || [ ! -f "$real" ] || [ ! -x "$real" ]; then continue; fi
  [ -n "$MIRPIPE_EXEC" ] || exec "$real" "$@"
  case $name in llc*) exec "$real" "-load=$MIRPIPE_LOADER" "$@" ;; esac
  # An old lld, and the one for MinGW, would refuse the flag, even in a link with no LTO.
  case " $* " in *" -m i386pe"* | *" -m thumb2pe "* | *" -m arm64pe "* | *" -m arm64ecpe "*) exec "$real" "$@" ;; esac
  "$real" --help | grep -q load-pass-plugin || exec "$real" "$@"
  # ThinLTO's cache cannot tell mirpipe's code from LLVM's own.
  exec "$real" "$@" "--load-pass-plugin=$MIRPIPE_LOADER" --thinlto-cache-dir=
done
echo "$name: not found" >&2
exit 127
