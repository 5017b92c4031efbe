/* The conflicts of required anti-affinity, for pod_affinity.c. */
#pragma once

#include "kernel/filters/filter.h"

/* Keeps a placeable class from the pods that its terms take, and from those whose terms take it. */
void stw_prepare_anti_affinity(stw_builder *builder, stw_class *class);

/* Counts any class's pods among the holders of its terms. */
void stw_enlist_anti_affinity(stw_builder *builder, stw_class *class);
