cprim_add_sources(cprim-bench parity.hip suite.c)
