cprim_add_sources(cprim_objects api.c create.c index.c seeds.c list.hip seeded.hip unseeded.hip)
