cprim_add_sources(cprim-bench cases.c check.hip hunt.c keys.hip task.c)
cprim_add_peer(rocprim/device/device_segmented_radix_sort.hpp)

set(CPRIM_CCCL_DIR "" CACHE PATH "The include folder of CCCL 3.2 or later, whose CUB has a top-k")
if(CPRIM_CCCL_DIR AND cprim_platform STREQUAL "nvidia")
  set_property(SOURCE nvidia/peer.hip TARGET_DIRECTORY cprim-bench
    PROPERTY INCLUDE_DIRECTORIES ${CPRIM_CCCL_DIR})
endif()
