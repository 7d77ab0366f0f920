cprim_add_sources(cprim-bench motifs.c suffixes.c)
