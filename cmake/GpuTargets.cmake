# The default GPU targets: current cards, as far as the compiler knows them.

# Code for x.0 runs on every x.y, and cards newer than all compile the PTX of the last.
function(cprim_nvidia_targets result)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  set(targets "")
  set(newest 80)
  foreach(target 70 75 80 90 100 110 120)
    if(known MATCHES "sm_${target}\n")
      list(APPEND targets ${target}-real)
      set(newest ${target})
    endif()
  endforeach()
  set(${result} ${targets} ${newest}-virtual PARENT_SCOPE)
endfunction()

# A target takes both a compiler and device libraries that know it, so each is tried.
function(cprim_amd_targets result)
  if(NOT CPRIM_AMD_TARGETS)
    separate_arguments(flags UNIX_COMMAND "${CMAKE_HIP_FLAGS}")
    foreach(target gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1151 gfx1200 gfx1201)
      execute_process(COMMAND ${CMAKE_HIP_COMPILER} ${flags} --offload-arch=${target}
        --cuda-device-only -nogpuinc -x hip -S /dev/null -o /dev/null
        RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
      if(status EQUAL 0)
        list(APPEND CPRIM_AMD_TARGETS ${target})
      endif()
    endforeach()
    if(NOT CPRIM_AMD_TARGETS)
      message(FATAL_ERROR "${CMAKE_HIP_COMPILER} builds none of the default targets; "
        "name yours in CMAKE_HIP_ARCHITECTURES")
    endif()
    set(CPRIM_AMD_TARGETS ${CPRIM_AMD_TARGETS} CACHE INTERNAL "")
  endif()
  set(${result} ${CPRIM_AMD_TARGETS} PARENT_SCOPE)
endfunction()
