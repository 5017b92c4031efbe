/* The improving search. */
#pragma once

/* ---- Effort: more finds cheaper plans, and takes longer ---- */

/* A step is about one test of a pod against a node. These count as so many. */
#define STW_STEPS_A_BLOCK 2
#define STW_STEPS_A_COUNT 4
#define STW_STEPS_AN_EDIT 4
#define STW_STEPS_A_LAUNCH 50

/* The search is allowed so many steps for each share: each sort of pod on each node. */
#define STW_STEPS_A_SHARE 12

/* A cluster of up to so many pods and nodes gets further steps: so many for each share, up to the last. They fade with
 * the cube of a larger one's size. */
#define STW_SMALL_CLUSTER 4000
#define STW_SMALL_CLUSTER_STEPS_A_SHARE 3000
#define STW_SMALL_CLUSTER_STEPS 200000

/* Each such share of the new nodes' cost that it saves earns that allowance again, up to so many in all. So time goes
 * to the plans that were poor. */
#define STW_SAVING_AN_ALLOWANCE 0.002
#define STW_MOST_ALLOWANCES 16

/* ---- What a pod is worth ---- */

/* As STW_PRICING_ROUNDS. */
#define STW_IMPROVING_PRICING_ROUNDS 15

/* The largest pod is worth this much more than its value, and a smaller one less so. More has nodes swap small pods,
 * which fit other nodes' gaps, for large ones, and wastes more room in doing so. */
#define STW_SIZE_PREMIUM 0.1F

/* The least factor on the worth of a pod with rules. More keeps such pods from needing nodes of their own, and fills
 * the others less tightly. */
#define STW_RULES_PREMIUM 1.2F

/* When its node is taken apart, such a pod's worth moves this far toward what the node costs, which counts as at most
 * so many times its pods' worth. More corrects sooner, and overshoots. */
#define STW_WORTH_CORRECTION 0.15F
#define STW_GREATEST_WASTE_RATIO 3

/* ---- One try. Each number that has scales is doubled at random, fewer times than it has scales ---- */

/* It takes apart up to so many nodes. More gives the others a wider choice of pods, and fewer tries. */
#define STW_FEW_VICTIMS 4
#define STW_VICTIM_SCALES 3

/* Each is the most wasteful of 1 or more. More finds the worst nodes, and keeps coming back to the hopeless ones. */
#define STW_RIVAL_SCALES 8

/* For each, so many other new nodes are offered the loose pods, where there are no old ones. More saves more in a try,
 * and makes fewer. */
#define STW_OFFERS_A_VICTIM 0.5
#define STW_OFFER_SCALES 4

/* A node makes so many swaps in a row, each with so many blocks of the loose pods. More fills it better, and is
 * slower. A swap must raise the worth by the factor, lest it chase rounding errors. */
#define STW_MOST_SWAPS_A_NODE 8
#define STW_MOST_BLOCKS_TRIED 3
#define STW_LEAST_WORTH_GAIN 1.0001F

/* A try buys at most so many nodes. More lets the largest nodes give way to the smallest, in tries that take long. */
#define STW_MOST_NODES_A_TRY 256

/* Before a node is bought, so many offerings are filled on trial: those that promise most, give or take this share.
 * More of either finds other mixes of nodes, at the cost of more fillings, or worse ones. */
#define STW_OFFERINGS_FILLED 3
#define STW_PROMISE_JITTER 0.15

/* ---- Sparing idle nodes ---- */

/* The pods of one are offered to every other node so many times. All this takes so many steps, and the last for each
 * node of the cluster. More frees a few more nodes, and is slower. */
#define STW_SPARING_ROUNDS 3
#define STW_SPARING_STEPS 20000
#define STW_SPARING_STEPS_A_NODE 16

/* ---- Replaying the result ---- */

/* An order for the pods of crowded spreads is given up once each has waited for so many nodes, on average. More finds
 * a few more orders, and wastes more time on the hopeless ones. */
#define STW_MOST_TURNS_A_POD 32
