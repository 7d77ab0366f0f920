cprim_add_sources(cprim_objects api.c answers.hip short_rows.hip)
