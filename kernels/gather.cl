/* Copies the listed records of `width` words, one after another. Each work-group takes a run. */
kernel void gather_records(const ulong count, const ulong width, global const uint *restrict list,
                           global const uint *restrict from, const ulong first_word,
                           global uint *restrict to, const ulong first_result)
{
    const ulong begin = count * get_group_id(0) / get_num_groups(0);
    const ulong end = count * (get_group_id(0) + 1) / get_num_groups(0);
    from += first_word;
    to += first_result;
#if GROUP_SIZE == 1
    for (ulong record = begin; record < end; record++)
        for (ulong k = 0; k < width; k++)
            to[record * width + k] = from[list[record] * width + k];
#else
    for (ulong at = begin * width + get_local_id(0); at < end * width; at += GROUP_SIZE)
        to[at] = from[list[at / width] * width + at % width];
#endif
}
