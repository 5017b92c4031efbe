# Flags for all of our code.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fused multiply-adds would make a plan depend on the processor.
add_compile_options(-Wall -Wextra -ffp-contract=off)

# No floating-point exception is ever read, and knowing that lets GCC vectorise a choice between two doubles.
add_compile_options(-fno-trapping-math)

# OpenMP's vector loops, without its runtime: kernel/base/parallel.h says why.
add_compile_options(-fopenmp-simd)

add_link_options(LINKER:--as-needed)

if(STOWAGE_WERROR)
  add_compile_options(-Werror)
endif()
if(STOWAGE_SANITIZE)
  add_compile_options(-fsanitize=${STOWAGE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=${STOWAGE_SANITIZE})

  # The program is linked as C, for which clang leaves out the part of its runtime that this check needs.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=vptr>)
endif()
if(STOWAGE_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
