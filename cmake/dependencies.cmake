# Finds the libraries that we use, and lists their targets in stowage_dependencies. Nothing is downloaded.

function(stowage_missing what package)
  message(FATAL_ERROR "${what} was not found. On Debian or Ubuntu, install the package ${package}.")
endfunction()

# Makes the target external::NAME. The further arguments are the library's possible names; none if it is only a header.
function(stowage_require name package header)
  find_path(${name}_INCLUDE_DIR ${header})
  if(ARGN)
    find_library(${name}_LIBRARY NAMES ${ARGN})
  endif()
  if(NOT ${name}_INCLUDE_DIR OR (ARGN AND NOT ${name}_LIBRARY))
    stowage_missing(${name} ${package})
  endif()
  add_library(external::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(external::${name} INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(external::${name} INTERFACE ${${name}_LIBRARY})
endfunction()

find_package(Threads REQUIRED)
find_package(simdjson CONFIG QUIET)
if(NOT simdjson_FOUND)
  stowage_missing(simdjson libsimdjson-dev)
endif()
stowage_require(msgpack "libmsgpack-dev (libmsgpack-c-dev in newer releases)" msgpack.h msgpack-c msgpackc)
stowage_require(re2 libre2-dev re2/re2.h re2)
stowage_require(xxhash libxxhash-dev xxhash.h)
stowage_require(yaml libyaml-dev yaml.h yaml)
stowage_require(zlib zlib1g-dev zlib.h z)

# For the plugin alone.
stowage_require(curl libcurl4-openssl-dev curl/curl.h curl)
stowage_require(microhttpd libmicrohttpd-dev microhttpd.h microhttpd)

set(stowage_dependencies
    simdjson::simdjson external::msgpack external::re2 external::xxhash external::yaml external::zlib
    Threads::Threads m)

get_filename_component(msgpack_name ${msgpack_LIBRARY} NAME_WE)
string(REGEX REPLACE "^lib" "" msgpack_name ${msgpack_name})
set(stowage_link_flags -lsimdjson -l${msgpack_name} -lre2 -lyaml -lz -pthread -lstdc++ -lm)
