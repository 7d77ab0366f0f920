cprim_add_sources(cprim-bench empty.hip suite.c)
