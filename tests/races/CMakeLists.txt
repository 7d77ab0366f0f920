target_include_directories(test_support BEFORE PUBLIC .)
cprim_add_test(races runner.c ../runtime/dependencies.c ../runtime/events.c ../runtime/fixture.c
  ../runtime/kernels.hip ../runtime/programs.c ../runtime/threads.c ../runtime/token.c
  ../streamed/rules.c)
cprim_register_test(unseen_order ${CMAKE_CURRENT_SOURCE_DIR}/unseen_order.sh
  $<TARGET_OBJECTS:cprim_objects> $<TARGET_OBJECTS:test_races> COMMAND_EXPAND_LISTS)
