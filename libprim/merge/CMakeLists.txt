cprim_add_sources(cprim_objects api.c merge.hip)
