cprim_add_test(copy arena.c batch.c in_kernel.c in_kernel.hip ranges.c rules.c)
