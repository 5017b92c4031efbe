#!/usr/bin/env bash
# Does what demo.sh does, and runs the tests. Any arguments go to ctest.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_test_packages
scripts/demo.sh
cmake -S . -B build --log-level=WARNING -DSTOWAGE_TESTS=ON
cmake --build build --parallel "$(nproc)"
cd build
ctest --parallel "$(nproc)" --output-on-failure "$@"
