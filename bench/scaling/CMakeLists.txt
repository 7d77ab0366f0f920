cprim_add_sources(cprim-bench calls.c)
