cprim_add_test(items cases.c large.c matrix.c question.c
  ../search/harness.c ../search/image.c ../search/oracle.c)
