#include "kernel/search/vacancies.h"

/* Sizes are many, but they pair only a few amounts. */
static const uint64_t *with_enough(stw_vacancies *vacancies, const stw_simulation *sim, uint32_t resource,
                                   int64_t amount)
{
    stw_map_value *known = STW_MAP_AT(vacancies->arena, &vacancies->by_amount, resource, amount);

    if (known->constant)
        return known->constant;

    size_t words = stw_words_for(sim->snapshot->node_count);
    uint64_t *nodes = STW_NEW(vacancies->arena, uint64_t, words);

    for (size_t word = 0; word < words; word++)
        nodes[word] =
            amount ? sim->snapshot->options.vectors->at_least(&sim->free[resource][64 * word], amount) : UINT64_MAX;
    return known->constant = nodes;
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
    const uint64_t *by_cpu = with_enough(vacancies, sim, STW_CPU, cpu),
                   *by_memory = with_enough(vacancies, sim, STW_MEMORY, memory),
                   *by_slots = with_enough(vacancies, sim, STW_POD_SLOTS, 1);

    vacant[words].next = words;
    for (size_t word = words; word-- > 0;) {
        uint64_t nodes = sim->present[word] & by_cpu[word] & by_memory[word] & by_slots[word];

        vacant[word] = (stw_vacant_word){nodes, nodes ? word : vacant[word + 1].next};
    }
    return known->constant = vacant;
}
