#!/bin/sh
# Writes the C table of src/base/embedded.h to standard output.
#
#   embed.sh TOP FILE...
#
# Bytes, not string literals: C promises only 4,095 characters in a literal.
set -eu

top=$1
shift
echo '#include "base/embedded.h"'
index=0
for file; do
  [ -r "$top/$file" ] || { echo "$0: cannot read $top/$file" >&2; exit 1; }
  echo "static const unsigned char file_${index}[] = {"
  od -An -v -tu1 "$top/$file" | sed 's/[0-9][0-9]*/&,/g'
  echo '0};'
  index=$((index + 1))
done
echo 'const smc_embedded_file smc_embedded_files[] = {'
index=0
for file; do
  echo "{\"$file\", (const char *)file_$index},"
  index=$((index + 1))
done
echo '{0, 0}};'
