#!/bin/sh
# Installs the last commit from a git clone and from a tarball, deletes the source and the build,
# and then uses each installation. Arguments go to configure. It takes some minutes.
set -eu

repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# quietly COMMAND...: shows the output only of a failure.
quietly() {
  "$@" >"$work/log" 2>&1 || { cat "$work/log" && exit 1; }
}

# install_from NAME OPTION...: from source/NAME into installed/NAME.
install_from() (
  name=$1
  shift
  echo "== installing from the $name"
  cd "source/$name"
  quietly ./configure --prefix="$work/installed/$name" "$@"
  quietly make -j "$(getconf _NPROCESSORS_ONLN)" install
)

git clone --quiet "$repository" source/clone
cp source/clone/tests/install/installed.sh .
(cd source/clone && quietly autoreconf -i)
install_from clone "$@"

quietly make -C source/clone dist
mkdir source/tarball
tar -x -z -f source/clone/sumac-*.tar.gz -C source/tarball --strip-components=1
install_from tarball "$@"

rm -rf source
for prefix in "$work"/installed/*; do
  echo "== using what came from the ${prefix##*/}"
  PKG_CONFIG_PATH=$prefix/lib/pkgconfig \
    sh installed.sh "$prefix/bin" "$prefix/share/doc/sumac" "$prefix/share/man"
done
