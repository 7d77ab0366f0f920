cprim_add_sources(cprim_objects api.c compact.hip mark.hip one_block.hip one_pass.hip)
