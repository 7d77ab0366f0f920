cprim_add_sources(cprim_objects prefix_sums.hip row_work.hip)
