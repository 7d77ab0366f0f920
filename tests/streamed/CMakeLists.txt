cprim_add_test(streamed answers.c check.c rules.c)
