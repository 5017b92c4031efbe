cmake_minimum_required(VERSION 3.18)
project(stowage VERSION 1.0.0 DESCRIPTION "A batch planner for Kubernetes clusters" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fused multiply-adds would make a plan depend on the processor.
add_compile_options(-Wall -Wextra -ffp-contract=off)
include_directories(${PROJECT_SOURCE_DIR})

find_package(OpenMP REQUIRED COMPONENTS C)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS kernel/*.c planners/*.c)
add_library(stowage_core OBJECT ${core_sources})
target_link_libraries(stowage_core PUBLIC OpenMP::OpenMP_C m)
