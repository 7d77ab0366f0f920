cprim_add_sources(cprim-bench motifs.c sets.c suffixes.c)
