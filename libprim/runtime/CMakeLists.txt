cprim_add_sources(cprim_objects
  call.c comparison.c context.c device.c staging_ring.c error.c event.c uploader.c memory.c operands.c options.c pool.c
  predicate.c queue.c staging.c unpack.hip view.c)
