# libstowage, shared and static. Both are made of one object file in which only the functions of stowage.h are global,
# so that no inner name can clash with a name of the program that links it.

set(api_object ${PROJECT_BINARY_DIR}/stowage.o)
set(api_names ${PROJECT_BINARY_DIR}/stowage.symbols)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS api/stowage.h)
file(STRINGS api/stowage.h declarations REGEX "^STW_API")
string(REGEX MATCHALL "stw_[a-z_]+\\(" functions "${declarations}")
string(REGEX REPLACE "\\(;?" "\n" functions "${functions}")
file(GENERATE OUTPUT ${api_names} CONTENT ${functions})

# GNU ld, since lld cannot dissolve C++'s section groups, whose local names would break a later link.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-prog-name=ld.bfd OUTPUT_VARIABLE gnu_linker
                OUTPUT_STRIP_TRAILING_WHITESPACE)
add_custom_command(
  OUTPUT ${api_object}
  COMMAND ${gnu_linker} --relocatable -d --force-group-allocation --whole-archive $<TARGET_FILE:stowage_internal>
          -o ${api_object}
  COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${api_names} ${api_object}
  DEPENDS stowage_internal ${api_names})
add_custom_target(stowage_object DEPENDS ${api_object})

add_library(stowage_shared SHARED ${api_object})
add_library(stowage_static STATIC ${api_object})
foreach(kind shared static)
  add_dependencies(stowage_${kind} stowage_object)
  set_target_properties(stowage_${kind} PROPERTIES OUTPUT_NAME stowage LINKER_LANGUAGE CXX EXPORT_NAME ${kind})
  target_include_directories(stowage_${kind} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api>)
endforeach()

set_target_properties(stowage_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                                EXPORT_NAME stowage)
target_link_libraries(stowage_shared PRIVATE ${stowage_dependencies})

# An installed archive names what it needs in plain flags, so that its users need no CMake package of theirs.
target_link_libraries(stowage_static INTERFACE "$<BUILD_INTERFACE:${stowage_dependencies};stdc++>"
                                               "$<INSTALL_INTERFACE:${stowage_link_flags}>")
