cprim_add_sources(cprim_objects api.c plan.c
  direct.hip equality.hip generic.hip long_key.hip short_key.hip skip.hip)
