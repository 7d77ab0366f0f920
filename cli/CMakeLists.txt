add_executable(cprim_cli
  check.c
  check_print.c
  check_process.c
  common.c
  devices.c
  fasta.c
  file.c
  file_list.c
  find.c
  find_report.c
  find_run.c
  format.c
  gpu.c
  grep.c
  grep_lines.c
  gzip.c
  key_files.c
  keys.c
  listing.c
  main.c
  npy.c
  pattern.c
  pipeline.c
  reader.c
  searcher.c
  support.c)
cprim_configure_target(cprim_cli)
set_target_properties(cprim_cli PROPERTIES OUTPUT_NAME cprim)
target_compile_definitions(cprim_cli PRIVATE _GNU_SOURCE)
target_link_libraries(cprim_cli PRIVATE cprim_static Threads::Threads)
target_include_directories(cprim_cli PRIVATE ../libprim)

# Only the program needs zlib, so an application that wants the library alone can do without.
if(CPRIM_INSTALL OR CPRIM_BUILD_TESTS)
  find_package(ZLIB REQUIRED)
else()
  find_package(ZLIB QUIET)
endif()
if(ZLIB_FOUND)
  target_link_libraries(cprim_cli PRIVATE ZLIB::ZLIB)
else()
  set_target_properties(cprim_cli PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
