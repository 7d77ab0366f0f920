find_package(PkgConfig REQUIRED)
pkg_check_modules(Criterion REQUIRED IMPORTED_TARGET criterion)

add_library(test_support STATIC)
cprim_configure_target(test_support)
cprim_add_sources(test_support support/check.c support/device.c support/effort.c)
target_include_directories(test_support PUBLIC . ../libprim)
target_link_libraries(test_support PUBLIC cprim_static cprim_hip PkgConfig::Criterion m)

set(known_failures_file ${CMAKE_CURRENT_SOURCE_DIR}/known_failures.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${known_failures_file})

# add_test, with what every test needs. `host` gets a second device, and CTest may hand out GPUs.
function(cprim_register_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "CPRIM_HOST_DEVICES=2;ASAN_OPTIONS=abort_on_error=1;TSAN_OPTIONS=halt_on_error=1"
    FAIL_REGULAR_EXPRESSION "Tested: 0 " RESOURCE_GROUPS gpus:1 TIMEOUT 1500)
endfunction()

# A test that this machine cannot build. It only says so.
function(cprim_skip_test name reason)
  add_test(NAME ${name} COMMAND echo "Skipped: ${name} (${reason})")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endfunction()

# A Criterion program named test_<name>, from C and .hip sources.
function(cprim_add_test name)
  add_executable(test_${name})
  cprim_configure_target(test_${name})
  cprim_add_sources(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE test_support)

  file(STRINGS ${known_failures_file} rows REGEX "^${cprim_platform} +${name} ")
  list(TRANSFORM rows REPLACE "^[^ ]+ +[^ ]+ +([^ ]+).*" "\\1" OUTPUT_VARIABLE failing)
  foreach(test IN LISTS failing)
    cprim_register_test(${name}/${test} test_${name} --filter ${test})
    set_tests_properties(${name}/${test} PROPERTIES WILL_FAIL ON FAIL_REGULAR_EXPRESSION "")
  endforeach()
  if(failing)
    list(JOIN failing "|" failing)
    set(filter --filter "!(${failing})")
  endif()
  cprim_register_test(${name} test_${name} ${filter})
endfunction()

if(CPRIM_SANITIZE MATCHES "thread")
  add_subdirectory(races)
  return()
endif()

# As an object, because nothing refers to a hook.
add_library(test_hooks OBJECT support/skipped.c)
cprim_configure_target(test_hooks)
target_link_libraries(test_hooks PRIVATE PkgConfig::Criterion)
target_sources(test_support INTERFACE $<TARGET_OBJECTS:test_hooks>)

add_subdirectory(platform)
add_subdirectory(runtime)
add_subdirectory(device_wide)
add_subdirectory(sort)
add_subdirectory(search)
add_subdirectory(items)
add_subdirectory(motif)
add_subdirectory(suffix)
add_subdirectory(keys)
add_subdirectory(streamed)
add_subdirectory(shuffle)
add_subdirectory(copy)
add_subdirectory(sorted)
add_subdirectory(health)
add_subdirectory(cli)
add_subdirectory(docs)
add_subdirectory(fuzz)
