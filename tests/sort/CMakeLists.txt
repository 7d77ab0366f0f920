cprim_add_test(sort cases.c keys.c large.c merge.c refusals.c rows.c sort.c top_k.c
  ../device_wide/numbers.c ../device_wide/trial.c)

if(CPRIM_COMPUTE_SANITIZER)
  cprim_register_test(sort_racecheck ${CPRIM_COMPUTE_SANITIZER} --tool racecheck
    --error-exitcode 1 --target-processes all $<TARGET_FILE:test_sort> --filter "matrix/*")
  set_property(TEST sort_racecheck APPEND PROPERTY ENVIRONMENT
    CPRIM_TEST_EFFORT=1 CPRIM_TEST_FEW_TYPES=1)
endif()
