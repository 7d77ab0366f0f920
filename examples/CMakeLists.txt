# Builds inside cprim's tree, or alone against an installed cprim:
#   cmake -S examples -B build -DCMAKE_PREFIX_PATH=/where/cprim/is && cmake --build build
#   ctest --test-dir build
cmake_minimum_required(VERSION 3.22)
project(cprim_examples LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(cprim REQUIRED COMPONENTS hip)
  enable_testing()
else()
  set(cprim_PLATFORM ${cprim_platform})
endif()

function(add_example name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE cprim::cprim ${ARGN})
  if(NOT PROJECT_IS_TOP_LEVEL)
    cprim_configure_target(${name})
  endif()
endfunction()

add_example(first_pipeline first_pipeline.c)
add_example(first_search first_search.c)
add_example(gather_blocks gather_blocks.c)
add_example(in_application in_application.c cprim::hip)
add_example(prompt_lookup prompt_lookup.c)
foreach(name first_pipeline first_search gather_blocks in_application prompt_lookup)
  add_test(NAME example_${name} COMMAND ${name})
endforeach()

foreach(name failed_requests join sparse_matrix)
  add_example(${name} ${name}.c cprim::hip)
  add_test(NAME example_${name} COMMAND ${name} --small)
endforeach()

foreach(name fasta_motif ngram_overlap)
  add_example(${name} ${name}.c)
  add_test(NAME example_${name}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.sh $<TARGET_FILE:${name}>)
endforeach()

# A kernel is in the platform's language.
set(language_of_amd HIP)
set(language_of_nvidia CUDA)
set(language_of_host CXX)
set(language ${language_of_${cprim_PLATFORM}})
include(CheckLanguage)
check_language(${language})
if(CMAKE_${language}_COMPILER)
  enable_language(${language})
  set_source_files_properties(stencil.hip PROPERTIES LANGUAGE ${language})
  add_example(stencil stencil.hip cprim::device cprim::hip)
  set_target_properties(stencil PROPERTIES ${language}_STANDARD 17)
  add_test(NAME example_stencil COMMAND stencil)
endif()

# Open MPI leaks.
if(CPRIM_SANITIZE)
  return()
endif()

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND AND MPIEXEC_EXECUTABLE)
  add_example(mpi_search mpi_search.c MPI::MPI_C)
  add_test(NAME example_mpi_search COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/test_mpi_search.sh
    $<TARGET_FILE:mpi_search> ${MPIEXEC_EXECUTABLE})
else()
  add_test(NAME example_mpi_search COMMAND echo "Skipped: example_mpi_search (this needs MPI)")
  set_tests_properties(example_mpi_search PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endif()
