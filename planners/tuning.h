/* The constants of the search for cheap plans, each with what it trades. None decides whether a plan is legal, but each
 * can change which plan is found. They were set on the benchmark workloads, with seeds 1 to 5. docs/packing.md
 * describes the steps that use them. */
#pragma once

/* ---- Effort: more strategies find cheaper plans, and take longer ---- */

/* Strategies are added while their work stays within this: each counts its pods to place or move, and the nodes. */
#define STW_STRATEGY_EFFORT 12000

/* Scale-up always runs so many, side by side, and neither direction runs more than its most. */
#define STW_LEAST_SCALE_UP_STRATEGIES 2
#define STW_MOST_SCALE_UP_STRATEGIES 44
#define STW_MOST_SCALE_DOWN_STRATEGIES 48

/* --consolidate then tries other sets of nodes, each one node away from the best, within this much more work. */
#define STW_EXCHANGE_EFFORT 6000

/* A strategy copies all pods, so in scale-down this many that stay count as one that moves. Less runs fewer. */
#define STW_PODS_COPIED_PER_MOVE 8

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

/* ---- Removing nodes ---- */

/* Nodes are ranked by what their pods hold, plus this share of their free room. More keeps roomy nodes to take the
 * pods, and moves more pods. */
#define STW_FREE_ROOM_BURDEN 0.5

/* The share of each node that stays which packing is expected to waste: in the first strategy, and on average in the
 * cautious ones. More chooses fewer nodes to remove, of which more can really go. */
#define STW_WASTE_MARGIN 0.01
#define STW_CAUTIOUS_WASTE_MARGIN 0.08

/* The sets of nodes that pods are confined to are learnt from so many candidates. More misses fewer, and is slower. */
#define STW_REGION_SAMPLE 4096

/* The `size_bias` of stw_pack_order where no node may be added. More seats large pods while there is room for them,
 * and fills each node less tightly. */
#define STW_EVACUATION_SIZE_BIAS 3

/* A node's pods are moved in the least so many orders, and in up to the most while their moves stay within the effort.
 * More orders remove more nodes, and make each one that cannot go dearer to try. */
#define STW_LEAST_DRAIN_ATTEMPTS 2
#define STW_MOST_DRAIN_ATTEMPTS 8
#define STW_DRAIN_EFFORT 64

/* A moved pod goes to the best of the first so many nodes that take it. More packs better, and searches longer. */
#define STW_HOSTS_COMPARED 24

/* By strategy, the share of the ideal mix of offerings that --consolidate fills with nodes that are there already. More
 * moves fewer pods, and less comes closer to the ideal. The second strategy only shrinks. */
#define STW_KEPT_SHARES 0.8, 0, 0.65, 1, 0, 0.4

/* ---- Rehearsing a plan until it holds ---- */

/* A plan is rehearsed until so many runs in a row are clean; more once it has been mended, since it then only just
 * holds. After so many of the scheduler's steps, one clean round of
 * runs is enough. More of either is surer, dearer and slower. */
#define STW_ENOUGH_RUNS 100
#define STW_ENOUGH_RUNS_IF_MENDED 400
#define STW_REPAIR_STEPS 40000000

/* After either of these, mending ends too, and the plan says how often it failed. */
#define STW_MOST_REPAIR_STEPS 1000000000
#define STW_MOST_REPAIR_ROUNDS 600

/* Mending gives up on a run after so many tries that strand no less. Fewer may give up on one that more would mend. */
#define STW_MOST_STALLS 12

/* Once this share of the steps is spent, a race is decided. A plan that cannot have enough runs then gets the second
 * share more of its new nodes or, if it adds none for its moves, keeps the third share of those that go. More padding
 * hides more of the rare failures, and is dearer. */
#define STW_SETTLING_SHARE 0.6
#define STW_PADDING_SHARE 0.03
#define STW_KEPT_PADDING_SHARE 0.004

/* The scheduler's steps for all nodes of `drain --each`, which decide how many runs each gets. */
#define STW_LONE_DRAIN_EFFORT 40000000

/* ---- Stages ---- */

/* Three arrangements of the stages race if the steps allow so many runs. Else there is one, which has a
 * single stage unless the new nodes are so many times more than the pods of any class that must be apart. */
#define STW_RUNS_FOR_A_RACE 400
#define STW_NODES_PER_POD_APART 10

/* Each of many stages brings this share of the nodes that are still wanted. Less fills each better, and leaves more to
 * the last, which must do for every order of the queue. */
#define STW_STAGE_SHARE 0.45

/* A pod is bulky unless some new node holds so many. More gives more pods the last stage, which they fill badly. */
#define STW_COPIES_OF_A_SMALL_POD 3

/* When a mending wants at least so many nodes, those that its pods fill to less than the share count as that share of
 * a node in the first stage. A smaller share buys less, and takes more rounds. */
#define STW_MANY_SPARSE_NODES 20
#define STW_SPARSE_SHARE 0.4

/* In the first so many rounds, idle nodes of the last stage are dropped. More is cheaper, and may go in circles. */
#define STW_ROUNDS_THAT_DROP 16

/* An offering is shunned if another holds its pods for less than this share of the cost. More shuns near ties too. */
#define STW_SHUNNING_RATIO 0.9

/* ---- Waves ---- */

/* The nodes that go are cut into tiers by their largest pods. Each has this share of those left, and at least one in so
 * many of all. Smaller tiers let more nodes go, in more waves. */
#define STW_TIER_SHARE 0.15
#define STW_SMALLEST_TIER_DIVISOR 40

/* This share of the nodes that stranded pods would need is added at a time. More overshoots; less takes more rounds. */
#define STW_WAVE_MENDING_SHARE 0.6

/* ---- Releases and outages ---- */

/* A release or an outage is played so many times or, where the scheduler's steps for all of them run out first, fewer.
 * More finds rarer orders that fail, and is slower. */
#define STW_MOST_PLAYS 200
#define STW_FEWEST_RELEASE_PLAYS 3
#define STW_PLAY_STEPS 20000000
