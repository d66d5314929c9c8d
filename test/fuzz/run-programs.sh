#!/bin/sh
# Runs the programs that `fuzz.py build` put beside this script, and prints findings and a summary.
#
#   run-programs.sh [JOBS [SECONDS]]      SECONDS limits each program; the defaults are 8 and 300
#
# Those of `--target opencl` need SYCL_BE=opencl.
set -u

cd "$(dirname "$0")" || exit 2
export SYCL_BE="${SYCL_BE:-cuda}" LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$PWD/lib"
results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT

status=0
for coarsen in 0 1; do
  export SPOKE_CUDA_COARSEN=$coarsen SPOKE_OPENCL_COARSEN=$coarsen
  # shellcheck disable=SC2016 # the inner shell expands those
  printf '%s\n' from_seed_* | xargs -P "${1:-8}" -n 1 sh -c '
    timeout "$1" "./$3" > "$2/$3" 2>&1
    code=$?
    [ $code -le 1 ] || echo "$3 unfinished exit status $code" >> "$2/$3"
  ' sh "${2:-300}" "$results"
  echo "With coarsening set to $coarsen:"
  awk '
    $1 ~ /seed_[0-9]+$/ { ++count[$2] }
    $2 != "ok" && $2 != "skipped" { print; failed = 1 }
    END { for (verdict in count) print count[verdict], verdict; exit failed || !count["ok"] }
  ' "$results"/* || status=1
done
exit $status
