cprim_add_sources(cprim_objects predicate_v1.c)
