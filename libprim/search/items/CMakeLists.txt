cprim_add_sources(cprim_objects api.c plan.c generic.hip join.hip members.hip neighbours.hip sets.hip values.hip)
