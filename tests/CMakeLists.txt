# A test is a file: unit/*_test.c (cmocka), cli/*_test.py (unittest), conformance/*.jsonl.gz (recorded cases) or
# regressions/*.yaml (one case each).

stowage_require(cmocka libcmocka-dev cmocka.h cmocka)

# The distribution's Python comes first, since it is the one that sees the distribution's modules.
find_program(STOWAGE_PYTHON python3 HINTS /usr/bin REQUIRED)

set(program ${PROJECT_BINARY_DIR}/stowage)
set(test_environment STOWAGE=${program} PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR} PYTHONDONTWRITEBYTECODE=1
                     STOWAGE_SANITIZE=${STOWAGE_SANITIZE})

function(stowage_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source ${unit_tests})
  get_filename_component(target ${source} NAME_WE)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE stowage_internal external::cmocka)
  string(REGEX REPLACE "_test$" "" name ${target})
  stowage_add_test(unit/${name} ${target})
endforeach()

file(GLOB cli_tests CONFIGURE_DEPENDS cli/*_test.py)
foreach(script ${cli_tests})
  string(REGEX REPLACE "^.*/(.*)_test.py$" "\\1" name ${script})
  stowage_add_test(cli/${name} ${STOWAGE_PYTHON} ${script})
endforeach()

# A sanitizer slows each run several times, so it gets a sample. An odd stride takes both placements.
if(STOWAGE_SANITIZE)
  set(some_cases --every 3)
  set(some_clusters --clusters 60)
endif()

set(conform ${STOWAGE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/conform.py)
file(GLOB case_files CONFIGURE_DEPENDS conformance/*.jsonl.gz)
foreach(cases ${case_files})
  get_filename_component(name ${cases} NAME_WE)
  stowage_add_test(conformance/${name} ${conform} run --stowage ${program} ${some_cases} ${cases})
  stowage_add_test(conformance/${name}-packed ${conform} run --stowage ${program} --packed ${some_cases} ${cases})
endforeach()

stowage_add_test(conformance/checker ${conform} selftest ${case_files})

file(GLOB regressions CONFIGURE_DEPENDS regressions/*.yaml)
stowage_add_test(regressions ${conform} run --stowage ${program} ${regressions})
stowage_add_test(regressions-packed ${conform} run --stowage ${program} --packed ${regressions})

if(STOWAGE_SANITIZE)
  target_compile_definitions(out_of_memory_test PRIVATE WRAPPED_BY_THE_LINKER)
  target_link_options(out_of_memory_test PRIVATE
                      LINKER:--wrap=aligned_alloc,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
endif()
stowage_add_test(differential ${STOWAGE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/differential.py --stowage ${program}
                 ${some_clusters})
# The longest test starts first, so that it does not run alone at the end.
set_tests_properties(differential PROPERTIES COST 1000)
