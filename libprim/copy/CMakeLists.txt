cprim_add_sources(cprim_objects batch.c batch.hip fill.c linear.hip memcpy.c rows.hip)
