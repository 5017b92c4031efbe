#!/usr/bin/env bash
# Installs what is missing, builds build/stowage, and says what the example cluster could save.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages
cmake -S . -B build --log-level=WARNING
cmake --build build --parallel "$(nproc)"
echo
build/stowage savings examples/cluster.json.gz --prices examples/prices.csv
