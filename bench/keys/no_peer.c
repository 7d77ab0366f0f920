#include "keys.h"

double time_keys_peer(const keys_case *self) {
    static bool said;
    (void)self;
    if (!said) {
        bench_note("Vectorscan is left out: build with libvectorscan-dev.");
    }
    said = true;
    return 0;
}
