function(cprim_configure_cli target)
  cprim_configure_target(${target})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_include_directories(${target}
    PRIVATE ${PROJECT_SOURCE_DIR}/cli ${PROJECT_SOURCE_DIR}/libprim)
  target_link_libraries(${target} PRIVATE cprim_static Threads::Threads)
endfunction()

# All but the codecs, so that a test can link the program without the optional ones.
add_library(cprim_cli_objects OBJECT EXCLUDE_FROM_ALL
  common.c
  devices.c
  main.c
  support.c
  check/check.c
  check/print.c
  check/process.c
  find/find.c
  find/report.c
  find/run.c
  grep/grep.c
  grep/held_line.c
  grep/lines.c
  grep/pattern.c
  grep/run.c
  input/batch.c
  input/convert.c
  input/fasta.c
  input/file.c
  input/file_list.c
  input/format.c
  input/item_type.c
  input/npy.c
  input/reader.c
  input/text.c
  input/unpack.c
  keys/complain.c
  keys/hex.c
  keys/key_file.c
  keys/keys.c
  keys/list.c
  keys/list_file.c
  keys/motif_list.c
  keys/numbers.c
  keys/order.c
  keys/table_row.c
  pipeline/boundaries.c
  pipeline/gpu.c
  pipeline/listing.c
  pipeline/pattern.c
  pipeline/pipeline.c
  pipeline/printer.c
  pipeline/searcher.c)
cprim_configure_cli(cprim_cli_objects)

add_executable(cprim_cli input/codecs.c)
cprim_configure_cli(cprim_cli)
set_target_properties(cprim_cli PROPERTIES OUTPUT_NAME cprim)
target_link_libraries(cprim_cli PRIVATE cprim_cli_objects)

# Only the program needs these libraries, so pip and an application that wants the library alone
# can do without.
if(CPRIM_INSTALL OR CPRIM_BUILD_TESTS)
  find_package(ZLIB REQUIRED)
else()
  find_package(ZLIB QUIET)
endif()
if(NOT ZLIB_FOUND)
  set_target_properties(cprim_cli PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()
target_link_libraries(cprim_cli PRIVATE ZLIB::ZLIB)

# The property CPRIM_FORMATS lists those that were found, for the tests.
function(cprim_add_codec format header library package)
  string(TOUPPER ${format} name)
  option(CPRIM_WITH_${name} "Let the cprim program unpack ${format}, if lib${library} is there" ON)
  if(CPRIM_WITH_${name})
    find_path(CPRIM_${name}_INCLUDE_DIR ${header})
    find_library(CPRIM_${name}_LIBRARY ${library})
    mark_as_advanced(CPRIM_${name}_INCLUDE_DIR CPRIM_${name}_LIBRARY)
  endif()
  if(CPRIM_WITH_${name} AND CPRIM_${name}_INCLUDE_DIR AND CPRIM_${name}_LIBRARY)
    target_compile_definitions(cprim_cli PRIVATE CPRIM_HAS_${name})
    target_include_directories(cprim_cli SYSTEM PRIVATE ${CPRIM_${name}_INCLUDE_DIR})
    target_link_libraries(cprim_cli PRIVATE ${CPRIM_${name}_LIBRARY})
    set_property(TARGET cprim_cli APPEND PROPERTY CPRIM_FORMATS ${format})
  else()
    message(STATUS "The cprim program will refuse ${format} files: that needs ${package}, "
      "and CPRIM_WITH_${name}")
  endif()
endfunction()

cprim_add_codec(bzip2 bzlib.h bz2 libbz2-dev)
cprim_add_codec(xz lzma.h lzma liblzma-dev)
cprim_add_codec(zstd zstd.h zstd libzstd-dev)
