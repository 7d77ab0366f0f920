cprim_add_sources(cprim_objects grid.c matches.c operands.c stream.c
  answer.hip list.hip non_overlapping.hip)
