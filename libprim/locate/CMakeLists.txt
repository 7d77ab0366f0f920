cprim_add_sources(cprim_objects general.hip locate.c neighbours.hip plan.c sets.hip values.hip)
