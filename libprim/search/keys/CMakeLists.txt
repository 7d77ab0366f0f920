cprim_add_sources(cprim_objects
  api.c create.c plan.c
  anchors.hip build.hip count.hip filter.hip link.hip list.hip non_overlapping.hip rows.hip)
