cprim_add_sources(cprim_objects check.c steps.c)
