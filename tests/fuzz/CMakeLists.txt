# Every build compiles the targets, and the fuzz preset links them.
add_library(fuzz_target OBJECT search.c)
cprim_configure_target(fuzz_target)
target_include_directories(fuzz_target BEFORE PRIVATE ../races)
target_link_libraries(fuzz_target PRIVATE test_support)

add_library(fuzz_motif_target OBJECT motif.c)
cprim_configure_target(fuzz_motif_target)
target_include_directories(fuzz_motif_target PUBLIC ../../include ../../libprim)
target_link_libraries(fuzz_motif_target PUBLIC cprim_hip)

if(CPRIM_SANITIZE MATCHES "fuzzer")
  add_executable(fuzz_motif ../../libprim/search/motif/parse.c ../../libprim/search/motif/pattern.c)
  cprim_configure_target(fuzz_motif)
  target_link_libraries(fuzz_motif PRIVATE fuzz_motif_target)
  target_link_options(fuzz_motif PRIVATE -fsanitize=fuzzer)

  target_include_directories(test_support BEFORE PUBLIC ../races)
  add_executable(fuzz_search
    ../search/harness.c ../search/image.c ../search/oracle.c ../search/words.c)
  cprim_configure_target(fuzz_search)
  target_link_libraries(fuzz_search PRIVATE fuzz_target test_support)
  target_link_options(fuzz_search PRIVATE -fsanitize=fuzzer)
  # Only the library's branches should guide the fuzzer.
  foreach(target fuzz_search fuzz_target test_support)
    target_compile_options(${target} PRIVATE -fno-sanitize=fuzzer-no-link)
  endforeach()
  # Instrumented, the switching between fibers would take half of the time.
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/libprim/platform/host/block.cpp
    TARGET_DIRECTORY cprim_objects APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
endif()
