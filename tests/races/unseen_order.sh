#!/usr/bin/env bash
# Code that runs on fibers is built without ThreadSanitizer, which still sees its calls into libc.
# If such code orders threads, the sanitizer sees only part of that, and now and then reports a race
# where there is none. Arguments: object files.
set -euo pipefail

checked=0
status=0
for object in "$@"; do
    needs=$(nm --undefined-only "$object")
    if [[ $needs == *__tsan_* ]]; then
        continue
    fi
    checked=$((checked + 1))
    if grep -E ' (__cxa_guard_|pthread_)' <<<"$needs"; then
        echo "$object is not instrumented, but has a lock or a static that is made on first use."
        status=1
    fi
done
echo "Tested: $checked objects"
exit "$status"
