/* How many strategies run, and how they place pods one by one. */
#pragma once

/* ---- Effort: more strategies find cheaper plans, and take longer ---- */

/* Strategies are added while their work stays within this: each counts its pods to place or move, and the nodes. */
#define STW_STRATEGY_EFFORT 12000

/* Scale-up always runs so many, side by side, and neither direction runs more than its most. */
#define STW_LEAST_SCALE_UP_STRATEGIES 2
#define STW_MOST_SCALE_UP_STRATEGIES 44
#define STW_MOST_SCALE_DOWN_STRATEGIES 48

/* Later strategies scale these at random, by up to this share either way: the size that orders pods, the value of a
 * pod to the packer, and the rank of a node to remove. More tries further afield, and is more often worse. */
#define STW_POD_ORDER_JITTER 0.6
#define STW_VALUE_JITTER 0.15
#define STW_NODE_RANK_JITTER 0.5

/* From so many offerings on, as a catalog gives, the search looks at fewer of them where noted, or packs with more. */
#define STW_MANY_OFFERINGS 48

/* Beside offerings that have a price, a NodePool's that has none counts as this much dearer than its resources suggest.
 * Less buys it more often, and the plan's cost is then unknown. */
#define STW_UNPRICED_PENALTY 8

/* ---- Placing pods one by one ---- */

/* A pod's slot counts in its size as this much cpu. More makes a crowd of tiny pods weigh like a large one. */
#define STW_SLOT_MILLICORES 10

/* When the fussiest go first, a pod with a dynamic filter counts as this much larger. More gives it the choice of
 * nodes, ahead of large pods that need it too. */
#define STW_FUSSY_POD_FACTOR 64

/* A new node is judged by what it would take of the next so many classes. More judges better, and is slower. */
#define STW_LOOKAHEAD_BATCHES 96

/* From so many added nodes on, classes of one size share a record of those that are full. It only saves time. */
#define STW_MANY_ADDED_NODES 256

/* ---- Spreads over hosts, and priorities ---- */

/* A spread's level is raised if its pods would take more than this share of the places that a level of zero gives.
 * Less takes more pods from the packer; more leaves it too few nodes to choose from. */
#define STW_CROWDED_SHARE 0.7

/* The offerings are ranked anew for such pods once only this share of them is left. More is truer, and slower. */
#define STW_RANKING_LASTS 0.8

/* Where priorities compete, the packer runs at most so many times. More places fewer pods one by one, and is slower. */
#define STW_MOST_PACKINGS_BY_PRIORITY 16

/* ---- Gangs ---- */

/* For a gang that finds no room, those before it are planned anew, while that work stays within the first and for at
 * most so many gangs. Each counts the pods to place, and the nodes. More gives up fewer gangs, and takes longer. */
#define STW_GANG_EFFORT 12000
#define STW_MOST_GANG_CHANCES 16

/* On a larger cluster, the strategies try to place all gangs only if taking them in turn has left out at most this
 * share of the pods' size. More finds a few tight packings, and mostly wastes the attempt. */
#define STW_GANG_LEFT_OUT_SHARE 0.2

/* If the scheduler leaves short a gang that nodes were bought for, the plan is made again without it: so many times at
 * most, and only if the other pods need less than this share of those nodes. Otherwise only the empty ones are left
 * out. More of either saves a few nodes, at the price of rehearsing it all again. */
#define STW_GANG_REPLANS 4
#define STW_GANG_KEPT_SHARE 0.9

/* A gang whose pods must be together is started in so many domains, and on so many sorts of new node. */
#define STW_GANG_STARTS 32
