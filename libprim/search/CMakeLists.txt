cprim_add_sources(cprim_objects
  comparison.c plan.c rows.c search.c streamed.c sweep.c
  answer.hip general.hip greedy.hip list.hip plain.hip rebase.hip rows.hip scan.hip
  skip.hip two_way.hip)
