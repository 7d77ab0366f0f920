/* memcpy and memset of <cprim/device.hpp>. Group g writes its bytes at g times their number. */
#include "copy/copy.h"

static void launch(void *argument) {
    bench_hip(bench_launch_in_kernel(argument));
}

static void time_job(bench_in_kernel job, bool copies, size_t to_offset, size_t from_offset) {
    job.groups = bench.bytes / 2 / job.bytes;
    job.to = bench_destination() + to_offset;
    job.from = copies ? bench_noise() + from_offset : NULL;
    job.byte = bench_first_noise();
    bench_in_kernel builtin = job;
    builtin.builtin = true;
    const size_t total = job.groups * job.bytes;
    const bench_layout layout = bench_rows(total, copies ? total : 1, copies ? from_offset : 0, 0);
    const bench_figure figures[] = {bench_contend("cprim", launch, &job, job.to, layout),
                                    bench.peers && job.group == BENCH_THREAD
                                        ? bench_contend("builtin", launch, &builtin, job.to, layout)
                                        : BENCH_NO_PEER,
                                    bench_copy_limit(bench.bytes / 2)};
    bench_record(total, figures, COUNT_OF(figures));
}

static void time_operation(const char *name, bool copies) {
    const size_t sizes[] = {8, 9, 10, 11, 12, 64, 256};
    for (unsigned fixed = 2; fixed-- > 0;) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            if (bench_begin_case("copy/thread-%s/%s/%zu", name, fixed ? "fixed" : "run-time",
                                 sizes[i])) {
                time_job((bench_in_kernel){.bytes = sizes[i], .fixed = fixed != 0}, copies, 0, 0);
            }
        }
    }
    /* Odd sizes, so that the groups meet every alignment. */
    const struct {
        const char *name;
        bench_group group;
        size_t bytes;
    } groups[] = {
        {"wave", BENCH_WAVE, 4001}, {"block", BENCH_BLOCK, 16001}, {"block", BENCH_BLOCK, 100001}};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (bench_begin_case("copy/%s-%s/%zu,to+3%s", groups[i].name, name, groups[i].bytes,
                             copies ? ",from+10" : "")) {
            time_job((bench_in_kernel){.bytes = groups[i].bytes, .group = groups[i].group}, copies,
                     3, 10);
        }
    }
}

void bench_in_kernel_copies(void) {
    time_operation("memcpy", true);
    time_operation("memset", false);
}
