// A motif at one start, by one thread.
#pragma once

#include "search/motif/tests.h"

#include <cprim/detail/view.hpp>

namespace cprim::search {

using namespace detail;

// Calls visit(place) for each place that rejects its byte, among the strict ones or among the
// others.
template <class Visit>
CPRIM_DEVICE void for_each_mismatch(const cprim_motif_tests &tests, const uint8_t *tables,
                                    const uint8_t *start, bool among_strict, Visit visit) {
    uint32_t groups_first = 0;
    for (uint32_t group = 0; group < tests.group_count; ++group) {
        const cprim_class_group quads = tests.groups[group];
        const uint32_t end = among_strict ? uint32_t{quads.strict_end} : uint32_t{quads.end};
        for (uint32_t i = among_strict ? groups_first : quads.strict_end; i < end; ++i) {
            const cprim_quad quad = tests.quads[i];
            CPRIM_UNROLL
            for (unsigned j = 0; j < 4; ++j) {
                const uint32_t rejecting =
                    tables[256 * group + load<uint8_t>(start + quad.places[j])];
                if ((rejecting >> quad.classes[j] & 1) != 0) {
                    visit(uint32_t{quad.places[j]});
                }
            }
        }
        groups_first = quads.end;
    }
}

// Of a match. They cost less to count again than to keep.
CPRIM_DEVICE uint32_t mismatches_at(const cprim_motif_tests &tests, const uint8_t *tables,
                                    const uint8_t *start) {
    uint32_t count = 0;
    for_each_mismatch(tests, tables, start, false, [&](uint32_t /*place*/) { ++count; });
    return count;
}

// The output is of any integer type.
CPRIM_DEVICE void store_mismatches(const cprim_out &out, uint64_t i, uint32_t count) {
    if (out.type <= CPRIM_I8) {
        static_cast<uint8_t *>(out.data)[i] = static_cast<uint8_t>(count);
    } else if (out.type <= CPRIM_I16) {
        static_cast<uint16_t *>(out.data)[i] = static_cast<uint16_t>(count);
    } else {
        store_position(out, i, count);
    }
}

} // namespace cprim::search
