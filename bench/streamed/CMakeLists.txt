cprim_add_sources(cprim-bench suite.c)
