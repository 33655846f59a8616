/* What stands for `for` in the caller's short loops (see src/loop/short_loops.h). */

#ifdef __clang__
/* A loop that cannot be unrolled after all is no fault of the caller's. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define _Uf _Pragma("unroll") for
#else
#define _Uf for
#endif
