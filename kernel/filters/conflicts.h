/* For the filters that keep pods apart with conflicts (stw_add_conflict). Each function looks only at the conflicts
 * whose refusal is that filter's. */
#pragma once

#include "kernel/filters/filter.h"

/* A filter's `test`, its traits and its `same_on_model`. */
stw_refusal stw_first_conflict(const stw_simulation *sim, const stw_class *class, stw_node_id node,
                               stw_filter_id filter);
stw_traits stw_traits_of_conflicts(const stw_builder *builder, const stw_class *class, stw_filter_id filter);
bool stw_conflicts_keep_domains(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_model_id model,
                                stw_filter_id filter);
