#ifndef CPRIM_TESTS_SEARCH_TWO_WAY_H
#define CPRIM_TESTS_SEARCH_TWO_WAY_H

#include "search/key/job.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In bytes. */
typedef struct two_way_factors {
    uint64_t cut, shift, kept;
} two_way_factors;

/* Runs that engine alone, on the null stream. */
hipError_t launch_two_way(const cprim_search_job *job, two_way_factors *factors);

#ifdef __cplusplus
}
#endif

#endif
