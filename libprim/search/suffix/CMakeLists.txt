cprim_add_sources(cprim_objects api.c long_repeats.hip suffix.hip)
