cprim_add_sources(cprim_objects api.c counting.hip operands.c parse.c pattern.c shift_or.hip)
