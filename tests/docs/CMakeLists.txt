# The snippets of C and C++. They are cut out now and not during the build, because scripts/lint
# reads the tests without building them.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS extract.awk ${pages})
set(snippets ${CMAKE_CURRENT_BINARY_DIR}/snippets)
file(REMOVE_RECURSE ${snippets})
file(MAKE_DIRECTORY ${snippets})
execute_process(COMMAND awk -f ${CMAKE_CURRENT_SOURCE_DIR}/extract.awk ${pages}
  WORKING_DIRECTORY ${snippets} COMMAND_ERROR_IS_FATAL ANY)

cprim_add_test(manual snippets.c snippets.hip)
target_include_directories(test_manual PRIVATE ${snippets})

add_test(NAME changelog_opens_with_this_version
  COMMAND grep -m 1 "^## " ${PROJECT_SOURCE_DIR}/CHANGELOG.md)
set_tests_properties(changelog_opens_with_this_version PROPERTIES
  PASS_REGULAR_EXPRESSION "^## ${PROJECT_VERSION}\n")

find_package(Python QUIET COMPONENTS Interpreter)
if(Python_FOUND AND NOT CPRIM_SANITIZE)
  add_test(NAME performance_page
    COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/performance_page.py)

  # The other platforms' suites may run on another machine than the one that built them.
  if(NOT CPRIM_INSTALL OR NOT cprim_platform STREQUAL "host")
    set(selection -k "not TestLinking")
  endif()
  cprim_register_test(manual_pages
    ${Python_EXECUTABLE} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/manual.py ${selection})
  set_property(TEST manual_pages APPEND PROPERTY ENVIRONMENT CPRIM_BUILD=${PROJECT_BINARY_DIR}
    CPRIM_PROGRAM=$<TARGET_FILE:cprim_cli> CPRIM_PLATFORM=${cprim_platform})
endif()
