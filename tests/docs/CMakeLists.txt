# The snippets of the manual. They are compiled by a test, so that a page cannot break the build.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(source snippets.c snippets.hip)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${source})
  add_custom_command(OUTPUT ${source} DEPENDS extract.awk ${pages} VERBATIM
    COMMAND awk -v output=${source} -f ${CMAKE_CURRENT_SOURCE_DIR}/extract.awk ${pages})
  list(APPEND sources ${source})
endforeach()

add_library(doc_snippets OBJECT EXCLUDE_FROM_ALL)
cprim_add_sources(doc_snippets ${sources})
set_target_properties(doc_snippets PROPERTIES
  C_STANDARD 11 CXX_STANDARD 17 CUDA_STANDARD 17 HIP_STANDARD 17)
target_include_directories(doc_snippets PRIVATE .)
target_compile_options(doc_snippets PRIVATE
  "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wno-unused;-Werror>")
target_link_libraries(doc_snippets PRIVATE cprim::device cprim::hip)
add_test(NAME doc_snippets
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target doc_snippets)

add_test(NAME readme_shows_first_pipeline WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND bash -c "[[ $(<README.md) == *\"$(<examples/first_pipeline.c)\"* ]]")

add_test(NAME changelog_opens_with_this_version
  COMMAND grep -m 1 "^## " ${PROJECT_SOURCE_DIR}/CHANGELOG.md)
set_tests_properties(changelog_opens_with_this_version PROPERTIES
  PASS_REGULAR_EXPRESSION "^## ${PROJECT_VERSION}\n")

find_package(Python QUIET COMPONENTS Interpreter)
if(Python_FOUND AND NOT CPRIM_SANITIZE)
  add_test(NAME performance_page
    COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/performance_page.py)
endif()
