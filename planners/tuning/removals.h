/* Removing nodes. */
#pragma once

/* --consolidate then tries other sets of nodes, each one node away from the best, within this much more work. */
#define STW_EXCHANGE_EFFORT 6000

/* A strategy copies all pods, so in scale-down this many that stay count as one that moves. Less runs fewer. */
#define STW_PODS_COPIED_PER_MOVE 8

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

/* That search ends once so many nodes in a row have not taken it. More compares more hosts in a large, full cluster. */
#define STW_HOSTS_IN_SIGHT 256

/* Room is also summed as the memory that comes paired with cpu, at these GiB a core. More ratios foresee more of what
 * is stranded, and each is as slow as another resource. */
#define STW_PAIRED_RATIOS 1, 2, 4, 8

/* ---- Tranches ---- */

/* An evacuation has a tranche for each so many moves, up to the most; or none, if that gives fewer than the least. More
 * tranches keep more threads at work, and each packs from a smaller choice. */
#define STW_MOVES_A_TRANCHE 5000
#define STW_LEAST_TRANCHES 4
#define STW_MOST_TRANCHES 32

/* A sort of room is shared out only if so many nodes for each tranche have it. More leaves more to the first tranche,
 * and less loses more nodes to gaps. */
#define STW_LEAST_NODES_TO_SHARE 32

/* No tranches are used if they would lack more than this share of some sort of room that their pods want. More uses
 * them on more clusters, and leaves more pods to find their places singly. */
#define STW_MOST_ROOM_MISDEALT 0.03

/* ---- Consolidation ---- */

/* The rounds in which trades are weighed. More come closer to the best, and take longer. */
#define STW_TRADE_ROUNDS 300

/* A trade is weighed against about so many accounts of room at most. More heeds more of the overlapping sets of nodes
 * that pods are confined to, and slows each round. */
#define STW_ACCOUNTS_PER_TRADE 48

/* How far a round moves the trades, and so how little it moves the prices. More acts on a thin profit sooner, and
 * swings for longer. */
#define STW_TRADE_BOLDNESS 4

/* A new node counts as this much dearer in a trade. Less lets a node be traded for its like before the rounds end, and
 * more misses thin savings. */
#define STW_PURCHASE_PREMIUM 1.01

/* An offering's last node goes if the trades remove this much of it: in the first strategy, and on average in the
 * others. More moves fewer pods, and leaves more room unused. */
#define STW_TRADE_ROUNDING 0.4

/* A large cluster is also planned by its ideal mix if the trades have promised more than they gave, by this share of
 * its cost. Less tries that more often, and takes twice as long. */
#define STW_TRADE_SHORTFALL 0.05

/* By strategy, the share of the ideal mix of offerings that --consolidate fills with nodes that are there already. More
 * moves fewer pods, and less comes closer to the ideal. */
#define STW_KEPT_SHARES 0.8, 0, 1, 0.65, 0.4

/* Unless moves are free, a consolidation that moves more than the first share of all pods must save the second share of
 * the cost. More of the second leaves a cluster at rest sooner, and forgoes savings. */
#define STW_UPHEAVAL_SHARE 0.05
#define STW_LEAST_SAVING_OF_AN_UPHEAVAL 0.01

/* ---- Revising a consolidation ---- */

/* Its most wasteful nodes are packed anew, so many at a time in turn. More at once finds better mixes, and more often
 * a worse packing. */
#define STW_REVISION_SIZES 1, 2, 3, 4, 6, 8, 12, 16, 24

/* Their waste is scaled at random, by up to this share either way. More tries further afield, and is more often vain.
 */
#define STW_REVISION_JITTER 0.3

/* It ends after this much work, in the units of STW_STRATEGY_EFFORT, or after so many trials in a row have failed. More
 * of either leaves less for a second consolidation, and takes longer. */
#define STW_REVISION_EFFORT 16000
#define STW_REVISION_PATIENCE 27

/* Of that work, a trial's copy of the course counts as a strategy over the first, and pricing an offering as the
 * second. They follow what those take, so that the time is alike on any cluster. */
#define STW_COPIES_PER_STRATEGY 16
#define STW_WORK_PER_OFFERING 4
