cmake_minimum_required(VERSION 3.18)
project(stowage VERSION 1.0.0 DESCRIPTION "A batch planner for Kubernetes clusters" LANGUAGES C CXX)

find_path(cmocka_INCLUDE_DIR cmocka.h)
string(COMPARE NOTEQUAL "${cmocka_INCLUDE_DIR}" cmocka_INCLUDE_DIR-NOTFOUND has_cmocka)
option(STOWAGE_TESTS "Build the tests; the default where cmocka is installed" ${has_cmocka})
option(STOWAGE_BENCHMARKS "Build the benchmarks" OFF)
option(STOWAGE_FUZZERS "Build the libFuzzer targets; needs clang" OFF)
option(STOWAGE_WERROR "Treat warnings as errors" OFF)
set(STOWAGE_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

foreach(part report.html report.css elements.js sections.js map.js search.js panel.js report.js)
  stowage_embed(${PROJECT_SOURCE_DIR}/io/write/html/${part})
endforeach()
stowage_embed(${PROJECT_SOURCE_DIR}/io/write/script/carry-out.sh)

# Everything behind stowage.h, with its symbols within reach of unit tests and benchmarks.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS kernel/*.c kernel/*.cpp planners/*.c io/*.c io/*.cpp api/*.c)
add_library(stowage_internal STATIC ${library_sources})
target_include_directories(stowage_internal PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(stowage_internal PUBLIC ${stowage_dependencies})
set_source_files_properties(api/session.c PROPERTIES COMPILE_DEFINITIONS STW_VERSION="${PROJECT_VERSION}")

include(cmake/libraries.cmake)

add_library(program STATIC tools/program.c tools/progress.c)
target_include_directories(program PUBLIC tools)
target_link_libraries(program PUBLIC stowage_static)

add_executable(stowage tools/stowage.c)
target_link_libraries(stowage PRIVATE program)

file(GLOB plugin_sources CONFIGURE_DEPENDS tools/plugin/*.c tools/plugin/*.cpp)
add_executable(kubectl-stowage ${plugin_sources})
target_link_libraries(kubectl-stowage PRIVATE program external::curl external::microhttpd)

add_subdirectory(packaging)

if(STOWAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(STOWAGE_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(STOWAGE_FUZZERS)
  file(GLOB fuzzer_sources CONFIGURE_DEPENDS tests/fuzz/*_fuzzer.c)
  foreach(source ${fuzzer_sources})
    get_filename_component(fuzzer ${source} NAME_WE)
    add_executable(${fuzzer} ${source})
    target_link_libraries(${fuzzer} PRIVATE stowage_internal)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
