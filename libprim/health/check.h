/* A health check has two halves: check.c keeps the time, and steps.c works the device. */
#ifndef CPRIM_HEALTH_CHECK_H
#define CPRIM_HEALTH_CHECK_H

#include "runtime/error.h"

typedef struct cprim_check {
    int device;
    cprim_check_options options;
    cprim_check_report findings; /* the steps' own copy of the report */
} cprim_check;

/* Shows the findings so far to the caller. TIMEOUT means that the caller has stopped waiting. */
cprim_status cprim_check_publish(cprim_check *check);
/* Settles the verdict. A failure's cause is this thread's latest sentence. */
void cprim_check_conclude(cprim_check *check, cprim_status status);

/* Runs every step, concludes, and frees what it took. It may never return. */
void cprim_check_run_steps(cprim_check *check);

#endif
