cprim_add_sources(cprim_objects api.c buckets.hip by_position.c by_position.hip count.hip finish.hip
  key_order.c partition.hip radix.c range_merge.hip short_rows.hip)
