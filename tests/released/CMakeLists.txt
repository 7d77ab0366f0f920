# A program that is built against a release's headers and runs with today's shared library. Each
# numbered folder is a copy of that release's headers, and never changes.

function(add_released_program name release)
  add_executable(${name})
  cprim_configure_target(${name})
  cprim_add_sources(${name} program.c predicates.hip)
  target_include_directories(${name} PRIVATE ${ARGN} ${release}/include)
  if(cprim_platform STREQUAL "host")
    target_include_directories(${name} PRIVATE ${release}/host)
  else()
    target_link_libraries(${name} PRIVATE cprim_hip)
  endif()
  # By its file, because the target would bring today's headers.
  target_link_libraries(${name} PRIVATE $<TARGET_LINKER_FILE:cprim>)
  set_target_properties(${name} PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:cprim>)
  add_dependencies(${name} cprim)
endfunction()

add_released_program(released_0.1.0 0.1.0)
cprim_register_test(released_0.1.0 released_0.1.0)

# The program must notice when it and the library disagree about the fields of a predicate's job.
if(cprim_platform STREQUAL "host" AND NOT CPRIM_SANITIZE)
  file(READ 0.1.0/include/cprim/detail/search/job.h job)
  string(REPLACE "cprim_view input, key;" "cprim_view key, input;" job "${job}")
  file(CONFIGURE OUTPUT swapped/cprim/detail/search/job.h CONTENT "${job}" @ONLY)
  add_released_program(released_with_swapped_fields 0.1.0 ${CMAKE_CURRENT_BINARY_DIR}/swapped)
  cprim_register_test(released_with_swapped_fields released_with_swapped_fields)
  set_tests_properties(released_with_swapped_fields PROPERTIES
    PASS_REGULAR_EXPRESSION "search gave 3, and should give 0")
endif()
