cprim_add_test(suffix ../search/image.c cases.c harness.c property.c)
if(cprim_platform STREQUAL "host")
  cprim_add_sources(test_suffix work.c)
endif()

# Python cannot load a library that needs a sanitizer's runtime.
find_package(Python3 QUIET COMPONENTS Interpreter)
if(Python3_FOUND AND NOT CPRIM_SANITIZE)
  cprim_register_test(suffix_peers
    ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/peers.py $<TARGET_FILE:cprim>)
  set_tests_properties(suffix_peers PROPERTIES SKIP_RETURN_CODE 77)
endif()
