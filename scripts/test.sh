#!/usr/bin/env bash
# Does what demo.sh does, and runs the tests. Any arguments go to ctest.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages libcmocka-dev python3 python3-jsonschema python3-msgpack python3-yaml dpkg-dev file jq parallel pkg-config
scripts/demo.sh
cmake -S . -B build --log-level=WARNING -DSTOWAGE_TESTS=ON
cmake --build build --parallel "$(nproc)"
cd build
ctest --parallel "$(nproc)" --output-on-failure "$@"
