cprim_add_sources(cprim_objects bounds.c general.hip index.c tree.c tree_build.hip tree_search.hip)
