cprim_add_sources(cprim_objects api.c by_sort.c by_sort.hip descent.hip minima.hip)
