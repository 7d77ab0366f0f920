cprim_add_sources(cprim_objects shuffle.c tiles.hip)
