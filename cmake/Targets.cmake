# How each of the project's own targets is compiled.

option(CPRIM_QUICK_PROGRAMS
  "For a build that is not run: barely optimise, and take one AMD target, except in the AMD library" OFF)

function(cprim_compile_quickly target)
  target_compile_definitions(${target} PRIVATE CPRIM_QUICK_PROGRAMS)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C,CXX>:-O0>)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--Ofast-compile=max>)
  elseif(cprim_platform STREQUAL "amd")
    # Not -O0, at which AMD's own barriers with a vote do not compile.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:HIP>:-O1>)
    list(GET CMAKE_HIP_ARCHITECTURES 0 first)
    set_target_properties(${target} PROPERTIES HIP_ARCHITECTURES ${first})
  endif()
endfunction()

function(cprim_configure_target target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF CUDA_STANDARD 17
    HIP_STANDARD 17 POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden HIP_VISIBILITY_PRESET hidden
    LINKER_LANGUAGE CXX)
  target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:_DEFAULT_SOURCE>)

  set(warnings -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${CPRIM_WERROR}>:-Werror>)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX,HIP>:${warnings}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wconversion>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${CPRIM_WERROR}>>:--Werror=all-warnings>")

  # CUDA 12.0 takes a variable for unused if a template passes it only within braces.
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--diag-suppress=177>)
  endif()

  # An application may name no build type, and CMake has no flags for a compiler that it cannot
  # identify. Only Debug, or an -O of the user's, leaves kernels unoptimised.
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  foreach(language C CXX CUDA HIP)
    if(NOT CMAKE_CONFIGURATION_TYPES AND NOT type STREQUAL "DEBUG" AND
        NOT " ${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${type}}" MATCHES " -O")
      target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:${language}>:-O3>)
    endif()
  endforeach()

  # AMD's kernels stay optimised, for .ci/check-amd-kernels.
  if(CPRIM_QUICK_PROGRAMS AND NOT (target STREQUAL "cprim_objects" AND cprim_platform STREQUAL "amd"))
    cprim_compile_quickly(${target})
  endif()

  # The runtime calls back when a graph ends, which may be after a dlclose.
  target_link_options(${target} PRIVATE
    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>:LINKER:-z,nodelete>)

  if(CPRIM_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${CPRIM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE -fsanitize=${CPRIM_SANITIZE})
  endif()
endfunction()

# Marks a source whose code runs on fibers, which ThreadSanitizer cannot follow. With nothing to see
# there, optimising it would take longer than running it.
function(cprim_runs_on_fibers target source)
  if(CPRIM_SANITIZE MATCHES "thread")
    set_property(SOURCE ${source} TARGET_DIRECTORY ${target}
      APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread -O0 -g0)
  endif()
endfunction()

# target_sources that knows .hip files.
function(cprim_add_sources target)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    target_sources(${target} PRIVATE ${source})
    if(source MATCHES "\\.hip$")
      set_source_files_properties(${source} TARGET_DIRECTORY ${target}
        PROPERTIES LANGUAGE ${cprim_kernel_language})
      cprim_runs_on_fibers(${target} ${source})
    endif()
  endforeach()
endfunction()
