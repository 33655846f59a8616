/* A loop over a league. A work-group is one team after another. */

#define SCRATCH_PARAMETER(name, type) , local ulong *name
#define SCRATCH_POINTER(name, type) , (local type *)name

GROUP_KERNEL void run(COMMON_PARAMETERS, CODE_PARAMETERS EACH_SCRATCH(SCRATCH_PARAMETER))
{
    local ulong team_words[GROUP_SIZE + sumac_team_parts];
    local joined tree[HAS_JOINED ? 2 * LEAVES : 1];
    const code_arguments arguments = CODE_ARGUMENTS;
    BEGIN_TALLY(own);
    for (ulong team = get_group_id(0); team < count; team += get_num_groups(0)) {
        const site at = {{team}, count, team_words EACH_SCRATCH(SCRATCH_POINTER)};
        real terms[TERM_COUNT];
        const joined value = contribute(&arguments, &at, terms, 1);
#if IS_ORDERED
        join_group(tree, value, partials + team, true);
#else
        own.so_far = join(own.so_far, value);
#endif
        /* The next team reuses the scratch. PoCL 5 can abort if the terms are added first. */
        synchronise();
        add_terms(&own, terms);
    }
    end_tally(&own, tree, partials, count > 0);
}
