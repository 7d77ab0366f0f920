cprim_add_test(search
  harness.c image.c oracle.c predicates.hip two_way.hip words.c
  cases.c collisions.c matrix.c own_predicates.c property.c rows.c two_way.c)
if(cprim_platform STREQUAL "host")
  cprim_add_sources(test_search work.c)
endif()
