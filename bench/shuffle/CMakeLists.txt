cprim_add_sources(cprim-bench ours.hip suite.c)
cprim_add_peer(rocprim/block/block_shuffle.hpp)
