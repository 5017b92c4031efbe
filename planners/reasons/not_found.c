#include "planners/reasons/not_found.h"

#include "kernel/base/list.h"

enum {
    MOST_SUGGESTIONS = 3,
    LONGEST_COMPARED = 128 /* bytes of the wanted name, which bounds the work for each candidate */
};

typedef struct {
    stw_str name;
    size_t distance;
} candidate;

/* The fewest edits that turn `wanted` into some part of `name`, so that a name without its namespace or its random
 * suffix is near too. */
static size_t distance_to_part(const char *wanted, size_t length, stw_str name)
{
    size_t column[LONGEST_COMPARED + 1], least = length;

    for (size_t row = 0; row <= length; row++)
        column[row] = row;
    for (const char *letter = name; *letter; letter++) {
        size_t diagonal = 0;

        for (size_t row = 1; row <= length; row++) {
            size_t replaced = diagonal + (wanted[row - 1] != *letter);

            diagonal = column[row];
            column[row] = STW_MIN(replaced, STW_MIN(column[row], column[row - 1]) + 1);
        }
        least = STW_MIN(least, column[length]);
    }
    return least;
}

static int nearest_first(const void *one, const void *other)
{
    const candidate *first = one, *second = other;

    if (first->distance != second->distance)
        return STW_ORDER(first->distance, second->distance);
    if (stw_size(first->name) != stw_size(second->name))
        return STW_ORDER(stw_size(first->name), stw_size(second->name));
    return stw_compare_text(first->name, second->name);
}

void stw_fail_not_found(stw_arena *scratch, const char *context, const stw_state *state, stw_kind kind, const char *key)
{
    size_t length = STW_MIN(strlen(key), (size_t)LONGEST_COMPARED);
    const void **rows = stw_state_sorted(scratch, state, kind);
    STW_LIST(candidate) near = {0};
    const char *hint = "";

    for (size_t index = 0; index < stw_state_count(state, kind); index++) {
        stw_str name = *(const stw_str *)rows[index];
        size_t distance = distance_to_part(key, length, name);

        if (2 * distance <= length)
            STW_PUSH(scratch, near, (candidate){name, distance});
    }
    STW_SORT(near, nearest_first);
    for (size_t index = 0; index < STW_MIN(near.count, (size_t)MOST_SUGGESTIONS); index++)
        if (near.items[index].distance <= near.items[0].distance + 1)
            hint = stw_format(scratch, "%s%s%s", hint, index ? ", " : "; nearest: ", near.items[index].name);
    stw_fail("%s: no %s \"%s\" in the input%s", context, stw_kind_name(kind), key, hint);
}
