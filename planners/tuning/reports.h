/* How much work goes into what only people read. */
#pragma once

/* The filter tests that may go into saying what stops the pods which keep their nodes. Each pod takes one for each
 * node. */
#define STW_TESTS_FOR_REFUSALS 200000

/* That also takes a playback, which would slow the text of a plan that places and moves more pods than this. */
#define STW_STEPS_FOR_REFUSALS 5000

/* What a blocker's fix saves takes a plan of its own. A page makes so many at most, with so many pods in all. */
#define STW_MOST_PRICED_BLOCKERS 8
#define STW_PODS_FOR_PRICING_BLOCKERS 40000

/* `savings` tries this many other instance types beside each group. */
#define STW_TYPES_FOR_A_GROUP 3
