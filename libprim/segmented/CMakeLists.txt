cprim_add_sources(cprim_objects by_key.c few_runs.hip rows.c rows.hip runs.hip)
