#!/bin/sh
# Runs one backend's tests from the folder that buildbot/pack.py makes.
#
#   run-tests.sh BACKEND [WRAPPER...]      for example: run-tests.sh cuda compute-sanitizer
#
# TESTS, a regular expression, narrows them by name.
set -u

root=$(cd "$(dirname "$0")" && pwd)
backend=$(printf %s "${1:-}" | tr '[:upper:]' '[:lower:]' | sed 's/^pi_//')
case $backend in
  cuda | opencl | host) shift ;;
  *) echo "usage: $0 cuda|opencl|host [WRAPPER...]" >&2; exit 2 ;;
esac
wrapper=$*

export SYCL_BE="$backend" LD_LIBRARY_PATH="$root/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
"$root/bin/spoke-info" || exit

passed=0 failed=0 skipped=0

# check BACKEND NAME PROGRAM [ARGUMENT...]; tests.sh calls it for each test.
check() {
  [ "$1" = "$backend" ] && printf '%s\n' "$2" | grep -Eq -e "${TESTS:-.}" || return 0
  name=$2 program=$root/$3
  shift 3
  # shellcheck disable=SC2086 # the wrapper is a command and its options
  output=$(cd "$(dirname "$program")" && timeout 600 $wrapper "$program" "$@" 2>&1)
  case $? in
    0) passed=$((passed + 1)); echo "passed   $name" ;;
    77) skipped=$((skipped + 1)); echo "skipped  $name" ;;
    *) failed=$((failed + 1)); printf 'FAILED   %s\n%s\n' "$name" "$output" ;;
  esac
}

export GTEST_BRIEF=1
# shellcheck source=/dev/null
. "$root/tests.sh"
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
