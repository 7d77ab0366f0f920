cprim_add_sources(cprim-bench data.hip suite.c)
cprim_add_peer(rocprim/device/device_binary_search.hpp)
