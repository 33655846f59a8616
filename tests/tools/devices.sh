#!/bin/sh
# sumac devices
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

ok "the list marks the default" prints '^[0-9]+: .* \(default\)$' devices
ok "the keys of a device" json_holds '.devices[0] | keys == ["buffer_bytes", "compute_units",
  "default", "double_lanes", "doubles", "driver", "index", "local_bytes", "memory_bytes", "name",
  "opencl_version", "platform", "shape", "single_lanes", "tuned", "tuning_file", "type",
  "unit_cache_bytes"]' devices
ok "one device is the default, and it has memory" \
  json_holds '.devices | map(select(.default)) | length == 1 and .[0].memory_bytes > 0' devices
ok "with no device, it says what to install" without_devices exits_with 1 "pocl" devices --json
ok "and prints nothing" [ ! -s "$scratch/stdout" ]

done_testing
