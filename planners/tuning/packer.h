/* The packer. */
#pragma once

/* ---- Splitting each offering's price over its resources ---- */

/* The rounds for the packer's values, and for the floor. More come closer to the best split, and take longer. */
#define STW_PRICING_ROUNDS 30
#define STW_FLOOR_PRICING_ROUNDS 40

/* At the start, pod slots bear this much of a price for each part that another resource bears. More suits clusters
 * that run out of slots, and overvalues small pods in all others. */
#define STW_SLOT_PRICE_SHARE 0.02F

/* No resource's share falls below this. Less lets an idle one be nearly free, but it is then slow to rise again. */
#define STW_LEAST_PRICE_SHARE 1e-4F

/* A pod is shared among the offerings that cost it at most 1/sharpness more than the cheapest. Sharpness starts at the
 * first and rises by the second over the rounds. More is truer to a real choice, and makes the prices swing. */
#define STW_FIRST_SHARPNESS 4
#define STW_SHARPNESS_RISE 16

/* Among many offerings, a pod is offered only to those that cost it at most the first times the cheapest, as of every
 * so many rounds. Less of the first, or more of the second, is quicker, and finds a worse split. */
#define STW_NARROWING_RATIO 1.25F
#define STW_ROUNDS_A_NARROWING 5

/* How far a round moves a share toward the resource that fills first: the first, less the second over the rounds. A
 * resource counts as at most so many times fuller than the mean. More arrives sooner, and overshoots. */
#define STW_FIRST_PRICE_STEP 0.9F
#define STW_PRICE_STEP_FALL 0.6F
#define STW_GREATEST_FULLNESS 3

/* How finely the floor tells pods' sizes apart (see stw_cell_of). More gives a higher floor, and takes longer. */
#define STW_FLOOR_PRECISION 1

/* ---- What a pod is worth to the packer ---- */

/* This much of a pod's value is its cost under an even split. More keeps a cheap resource from being wasted, and blurs
 * which one is scarce. */
#define STW_EVEN_SPLIT_SHARE 0.1F

/* Factors on the value of a pod that is held to a zone or by its volumes, and of one that cannot share a node with its
 * replicas. More leaves the easy pods for last, and fills the first nodes less tightly. */
#define STW_CONFINED_PREMIUM 1.05F
#define STW_SOLITARY_PREMIUM 1.1F

/* The same for a pod that no new node takes, which needs the first pick of the old ones. */
#define STW_OLD_NODES_ONLY_PREMIUM 4

/* When the fewest nodes are sought, each costs the first, plus its share of the highest price over the second. A
 * smaller first lets the price outweigh the count. */
#define STW_FLAT_NODE_PRICE 0.9F
#define STW_TIE_BREAKING_PRICE_DIVISOR 10

/* Where nodes may be added, the pods are packed so many times. Each further time costs as much as the first, and lets
 * the waste of the last one correct the values. */
#define STW_PACKING_ROUNDS 2

/* After a round, a value moves this far toward what its pods' nodes cost, a node counting as at most so many times as
 * dear as its pods. If some had no node, it rises by the factor. More corrects sooner, and overshoots. */
#define STW_VALUE_CORRECTION 0.6F
#define STW_GREATEST_WASTE 2
#define STW_LEFT_OUT_FACTOR 1.25F

/* ---- Filling a node ---- */

/* Pods past so many shelves are placed one by one, and sizes are merged until there are about so many buckets. More of
 * either packs more tightly, and slows each search. */
#define STW_MOST_SHELVES 256
#define STW_ENOUGH_BUCKETS 640

/* Buckets are laid out anew once one in so many is empty. More keeps searches short, and lays out more often. */
#define STW_LANES_PER_EMPTY_ONE 5

/* Replicas go in by the handful, of up to one part in so many of the room left. More mixes sizes better, and takes more
 * searches. */
#define STW_HANDFULS_PER_ROOM 4

/* A search gives up after so many pods that conflict with the node's. More fills such nodes better, and is slower. */
#define STW_MOST_CONFLICTS_PASSED 64

/* So many of a full node's last pods are each swapped for one that is worth this much more, if there is one. More
 * swaps fill the last gaps, and each costs a search. A smaller gain chases rounding errors. */
#define STW_SWAPS 3
#define STW_LEAST_SWAP_GAIN 1.001F

/* Pods that cannot share a node go in first once they outnumber this share of the nodes still expected, for at most so
 * many classes. A lower share keeps them from being left to open nodes of their own, and spoils the mix of sizes. */
#define STW_URGENT_SHARE 0.3
#define STW_MOST_URGENT_CLASSES 48

/* That list is kept for the first so many nodes, and one more for each so many such classes. Longer is quicker, and
 * staler. */
#define STW_URGENT_LIST_NODES 4
#define STW_CLASSES_PER_FURTHER_NODE 64

/* Such a pod is forced on an old node only if its ratio of cpu to memory is within this factor of the free room's. More
 * places it sooner, and strands the other resource. */
#define STW_GREATEST_MISMATCH 1.75

/* Old nodes are filled narrowest gap first. A gap is the lesser of its cpu's worth and this much of its memory's. More
 * lets cpu alone decide, and less memory. */
#define STW_GAP_MEMORY_FACTOR 2

/* A new node is filled on trial for so many of the offerings that are cheapest for its first pod. More finds better
 * ones, and each costs a filling. */
#define STW_OFFERINGS_TRIED 4
#define STW_OFFERINGS_TRIED_OF_MANY 20

/* Those are chosen from so many that are cheapest for pods of about its size. More is truer to the pod, and slower. */
#define STW_OFFERINGS_CONSIDERED 60
