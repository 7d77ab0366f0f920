# How each of the project's own targets is compiled.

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

  # An application may name no build type, and CMake has no flags for a compiler that it cannot
  # identify. Only Debug, or an -O of the user's, leaves kernels unoptimised.
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  foreach(language C CXX CUDA HIP)
    if(NOT CMAKE_CONFIGURATION_TYPES AND NOT type STREQUAL "DEBUG" AND
        NOT " ${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${type}}" MATCHES " -O")
      target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:${language}>:-O3>)
    endif()
  endforeach()

  # The runtime calls back when a graph ends, which may be after a dlclose.
  target_link_options(${target} PRIVATE
    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>:LINKER:-z,nodelete>)

  if(CPRIM_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${CPRIM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE -fsanitize=${CPRIM_SANITIZE})
  endif()
endfunction()

# Marks a source whose code runs on fibers, which ThreadSanitizer cannot follow.
function(cprim_runs_on_fibers target source)
  if(CPRIM_SANITIZE MATCHES "thread")
    set_property(SOURCE ${source} TARGET_DIRECTORY ${target}
      APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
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
