cprim_add_sources(cprim_objects
  api.c grid.c operands.c plan.c stream.c
  engine/direct.hip engine/equality.hip engine/generic.hip engine/long_key.hip
  engine/short_rows.hip engine/skip.hip
  pattern/set.hip
  sink/answer.hip sink/list.hip sink/non_overlapping.hip sink/rows.hip sink/sink.c)
add_subdirectory(items)
add_subdirectory(keys)
add_subdirectory(motif)
add_subdirectory(motif_set)
add_subdirectory(suffix)
