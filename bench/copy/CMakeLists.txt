cprim_add_sources(cprim-bench batch.c in_kernel.c in_kernel.hip layout.c layout.hip ranges.c)
cprim_add_peer(rocprim/device/device_memcpy.hpp)
