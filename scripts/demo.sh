#!/usr/bin/env bash
# Installs what is missing, builds build/stowage, and plans the example cluster.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages
cmake -S . -B build --log-level=WARNING
cmake --build build --parallel "$(nproc)"
echo
build/stowage plan examples/cluster.json.gz --prices examples/prices.csv
