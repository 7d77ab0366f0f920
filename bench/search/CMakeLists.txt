cprim_add_sources(cprim-bench
  dense.c find_all.c hunt.c hunt_lists.c inputs.hip letters.c measure.c real_data.c rows.c search.c words.c)

# scripts/fetch-rocprim puts a rocPRIM that has a search under build/rocprim.
find_path(CPRIM_ROCPRIM_DIR rocprim/device/detail/device_search.hpp
  HINTS ${CPRIM_HIP_INCLUDE_DIR} ${PROJECT_SOURCE_DIR}/build/rocprim/usr/include /opt/rocm/include
  DOC "The include folder of rocPRIM 6.4, for the search benchmark")

if(NOT CPRIM_ROCPRIM_DIR OR cprim_platform STREQUAL "host")
  cprim_add_sources(cprim-bench no_peer.c)
  return()
endif()

if(cprim_platform STREQUAL "nvidia")
  file(READ ${CPRIM_ROCPRIM_DIR}/rocprim/device/detail/device_search.hpp source)
  string(REGEX MATCH "template<[^>]*>[ \n]*ROCPRIM_DEVICE.*}[ \n]*template<[^>]*>[ \n]*struct search_impl_kernels"
    bodies "${source}")
  if(NOT bodies)
    message(STATUS "cprim: the search of ${CPRIM_ROCPRIM_DIR} is not laid out as in rocPRIM 6.4")
    cprim_add_sources(cprim-bench no_peer.c)
    return()
  endif()
  file(CONFIGURE OUTPUT rocprim/rocprim_search_bodies.inc CONTENT "@bodies@;\n" @ONLY)
  set(peer_include ${CMAKE_CURRENT_BINARY_DIR}/rocprim)
else()
  set(peer_include ${CPRIM_ROCPRIM_DIR})
endif()
cprim_add_sources(cprim-bench ${cprim_platform}/peer.hip)
if(NOT peer_include STREQUAL "/usr/include")
  set_property(SOURCE ${cprim_platform}/peer.hip TARGET_DIRECTORY cprim-bench
    PROPERTY COMPILE_OPTIONS -isystem ${peer_include})
endif()
