add_executable(cprim-bench)
cprim_configure_target(cprim-bench)
cprim_add_sources(cprim-bench main.c read.hip report.c timing.c)
target_include_directories(cprim-bench PRIVATE . ../libprim)
target_link_libraries(cprim-bench PRIVATE cprim_static cprim_hip m)

# For the JSON. Checking out or committing changes the log, and so configures again.
execute_process(COMMAND git describe --always --dirty WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
set_property(SOURCE report.c PROPERTY COMPILE_DEFINITIONS CPRIM_COMMIT="${commit}")
if(EXISTS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
endif()

# The peer of the calling folder's suite. On `amd` it needs that header of the installed rocPRIM.
function(cprim_add_peer rocprim_header)
  if(cprim_platform STREQUAL "nvidia" OR (cprim_platform STREQUAL "amd" AND
      EXISTS ${CPRIM_HIP_INCLUDE_DIR}/${rocprim_header}))
    cprim_add_sources(cprim-bench ${cprim_platform}/peer.hip)
  else()
    cprim_add_sources(cprim-bench no_peer.c)
  endif()
endfunction()

add_subdirectory(device_wide)
add_subdirectory(sort)
add_subdirectory(scaling)
add_subdirectory(search)
add_subdirectory(items)
add_subdirectory(motif)
add_subdirectory(keys)
add_subdirectory(streamed)
add_subdirectory(copy)
add_subdirectory(shuffle)
add_subdirectory(runtime)
add_subdirectory(sorted)
