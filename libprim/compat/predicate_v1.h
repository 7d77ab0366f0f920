/* Runs the search kernel of a predicate that was compiled against cprim 0.1.0. */
#ifndef CPRIM_COMPAT_PREDICATE_V1_H
#define CPRIM_COMPAT_PREDICATE_V1_H

#include "runtime/call.h"
#include "search/job.h"

cprim_status cprim_run_predicate_v1(const cprim_call *call, const cprim_search_job *job);

#endif
