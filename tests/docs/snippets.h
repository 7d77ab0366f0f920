/* Launchers for the manual's kernels, on the null stream. */
#ifndef CPRIM_TESTS_DOCS_SNIPPETS_H
#define CPRIM_TESTS_DOCS_SNIPPETS_H

#include <hip/hip_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SNIPPET_THREADS = 256 };

hipError_t launch_smooth(unsigned blocks, float *values, int rounds);
hipError_t launch_pack(unsigned blocks, char *records, const char *slots);

#ifdef __cplusplus
}
#endif

#endif
