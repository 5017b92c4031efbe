#include "kernel/search/vacancies.h"

static uint64_t with_enough(const stw_simulation *sim, uint32_t resource, size_t word, int64_t amount)
{
    return amount ? sim->snapshot->options.vectors->at_least(&sim->free[resource][64 * word], amount) : UINT64_MAX;
}

const stw_vacant_word *stw_vacancies_for(const stw_vacancies *vacancies, const stw_demand *demand)
{
    return STW_MAP_GET(&vacancies->by_size, stw_roughly(demand->cpu), stw_roughly(demand->memory)).constant;
}

const stw_vacant_word *stw_note_vacancies(stw_vacancies *vacancies, const stw_simulation *sim, const stw_demand *demand)
{
    int64_t cpu = stw_roughly(demand->cpu), memory = stw_roughly(demand->memory);
    stw_map_value *known = STW_MAP_AT(vacancies->arena, &vacancies->by_size, cpu, memory);

    if (known->constant)
        return known->constant;

    size_t words = stw_words_for(sim->snapshot->node_count);
    stw_vacant_word *vacant = STW_NEW(vacancies->arena, stw_vacant_word, words + 1);

    vacant[words].next = words;
    for (size_t word = words; word-- > 0;) {
        uint64_t nodes = sim->present[word] & with_enough(sim, STW_CPU, word, cpu) &
                         with_enough(sim, STW_MEMORY, word, memory) & with_enough(sim, STW_POD_SLOTS, word, 1);

        vacant[word] = (stw_vacant_word){nodes, nodes ? word : vacant[word + 1].next};
    }
    return known->constant = vacant;
}
