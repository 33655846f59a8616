/* Indexing under sumac_code_set_checked(). */

/* The address of an element. The first index out of range is recorded in `fault`, whose last word
 * stands in for every such element. */
static global void *sumac_locate(global long *fault, long argument, global void *first, long bytes,
                                 int rank, const long *extents, const long *strides, long i, long j,
                                 long k, long l, long m, long n, long o)
{
    const long indices[] = {i, j, k, l, m, n, o};
    long offset = 0;
    for (int d = 0; d < rank; d++) {
        if ((ulong)indices[d] >= (ulong)extents[d]) {
            if (atomic_xchg((volatile global int *)fault, 1) == 0) {
                fault[1] = argument;
                fault[2] = d;
                fault[3] = indices[d];
                fault[4] = extents[d];
            }
            return fault + 5;
        }
        offset += indices[d] * strides[d];
    }
    return (global char *)first + offset * bytes;
}
