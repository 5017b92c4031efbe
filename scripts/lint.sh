#!/usr/bin/env bash
# Runs every linter on all code, and fails if any objects. It needs a git checkout, and the tools that .ci/run installs.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

failed=()

files() {
  git ls-files --cached --others --exclude-standard -- "$@"
}

# check NAME COMMAND...
check() {
  echo "-- $1"
  "${@:2}" || failed+=("$1")
}

tidy() {
  CC=clang CXX=clang++ cmake -S . -B build-lint --log-level=WARNING -DSTOWAGE_TESTS=ON -DSTOWAGE_BENCHMARKS=ON \
    -DSTOWAGE_FUZZERS=ON -DSTOWAGE_WERROR=ON >/dev/null || return
  files '*.c' '*.cpp' | xargs -P "$(nproc)" -n 4 clang-tidy -p build-lint --quiet \
    --extra-arg="-I$PWD/api" 2>&1 | sed '/ warnings\? generated\.$/d'
}

# An include may point only toward the kernel, and the program knows only stowage.h.
layers() {
  ! git grep -nE '#include "(planners|io|api|tools)/' -- kernel &&
    ! git grep -nE '#include "(io|api|tools)/' -- planners &&
    ! git grep -nE '#include "(api|tools)/' -- io &&
    ! git grep -nE '#include "[a-z]+/' -- tools examples
}

mapfile -t c_files < <(files '*.c' '*.h' '*.cpp')
mapfile -t python_files < <(files '*.py')
mapfile -t typed_files < <(files '*.py' ':!tests' && files tests/checker tests/conform.py)
mapfile -t shell_files < <(files '*.sh' .ci/run tools/kubectl-stowage)

check clang-format clang-format --dry-run -Werror "${c_files[@]}"
check layers layers
check black black --quiet --diff --check --line-length 120 "${python_files[@]}"
check flake8 flake8 "${python_files[@]}"
check mypy mypy "${typed_files[@]}"
check shellcheck shellcheck --external-sources "${shell_files[@]}"
check clang-tidy tidy

((${#failed[@]} == 0)) || { echo "failed: ${failed[*]}" >&2 && exit 1; }
