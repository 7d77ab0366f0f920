# Every build compiles the targets, and the fuzz preset links them.
foreach(name search keys)
  add_library(fuzz_${name}_target OBJECT ${name}.c failure.c)
  cprim_configure_target(fuzz_${name}_target)
  target_include_directories(fuzz_${name}_target BEFORE PRIVATE ../races)
  target_link_libraries(fuzz_${name}_target PRIVATE test_support)
endforeach()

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
  add_executable(fuzz_search ../search/harness.c ../search/image.c)
  add_executable(fuzz_keys ../keys/problem.c ../keys/recipe.c)
  foreach(target fuzz_search fuzz_keys)
    target_sources(${target} PRIVATE ../search/oracle.c ../search/words.c)
    cprim_configure_target(${target})
    target_link_libraries(${target} PRIVATE ${target}_target test_support)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  endforeach()
  # Only the library's branches should guide the fuzzer.
  foreach(target fuzz_search fuzz_search_target fuzz_keys fuzz_keys_target test_support)
    target_compile_options(${target} PRIVATE -fno-sanitize=fuzzer-no-link)
  endforeach()
  # Instrumented, the switching between fibers would take half of the time.
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/libprim/platform/host/block.cpp
    TARGET_DIRECTORY cprim_objects APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
endif()
