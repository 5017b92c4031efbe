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

# One process for each file: the analyzer's va_list check carries state into the next file (LLVM bug 41311).
tidy() {
  CC=clang CXX=clang++ cmake -S . -B build-lint --log-level=WARNING -DSTOWAGE_TESTS=ON -DSTOWAGE_BENCHMARKS=ON \
    -DSTOWAGE_FUZZERS=ON -DSTOWAGE_WERROR=ON >/dev/null || return
  files '*.c' '*.cpp' | xargs -P "$(nproc)" -n 1 clang-tidy -p build-lint --quiet \
    --extra-arg="-I$PWD/api" 2>&1 | sed '/ warnings\? generated\.$/d'
}

# A file may include from its own folder and from those before it. The program and the examples know only stowage.h.
readonly layer_order=(
  kernel/{base,state,cel,index,devices,snapshot,simulation,filters,search,scores,scheduler}
  planners/{policy.h,tuning,tuning.h,documents,reasons,admission,scene,what_if,course,binpack,improve,up,down}
  planners/{rehearse,repair,play,answers,verify,explain,savings}
  io/{bytes,syntax,objects,packed,read,write}
  api
)

# The snapshot is built by running the filters, which then read it.
readonly layer_exception='^kernel/snapshot/[a-z_]+\.c:[0-9]+:#include "kernel/filters/filter\.h"'

# includes_of_layer INDEX: the includes of that layer that point to a later one, or from io into a planner.
includes_of_layer() {
  local later=("${layer_order[@]:$1+1}" tools) IFS='|'
  [[ ${layer_order[$1]} != io/* ]] || later+=('planners/(?!policy\.h|documents/)')
  git grep --untracked -nP "#include \"(${later[*]})" -- "${layer_order[$1]}"
}

layers() {
  local index
  ! {
    files kernel planners io api "${layer_order[@]/#/:!}" | sed 's/$/: is in no layer/'
    for index in "${!layer_order[@]}"; do includes_of_layer "$index"; done
    git grep --untracked -nE '#include "[a-z]+/' -- tools examples
    true
  } | grep -vE "$layer_exception"
}

mapfile -t c_files < <(files '*.c' '*.h' '*.cpp')
mapfile -t python_files < <(files '*.py')
mapfile -t typed_files < <(files '*.py' ':!tests' && files tests/checker tests/conform.py tests/drill.py tests/drills)
mapfile -t shell_files < <(files '*.sh' .ci/run)

check clang-format clang-format --dry-run -Werror "${c_files[@]}"
check layers layers
check black black --quiet --diff --check --line-length 120 "${python_files[@]}"
check flake8 flake8 "${python_files[@]}"
check mypy mypy "${typed_files[@]}"
check shellcheck shellcheck --external-sources "${shell_files[@]}"
check clang-tidy tidy

((${#failed[@]} == 0)) || { echo "failed: ${failed[*]}" >&2 && exit 1; }
