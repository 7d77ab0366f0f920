cprim_add_test(motif ../search/image.c cases.c harness.c model.c property.c sets.c syntax.c)
