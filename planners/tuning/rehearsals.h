/* Runs of the simulated scheduler. */
#pragma once

/* ---- Rehearsing a plan until it holds ---- */

/* A plan is rehearsed until so many runs in a row are clean; more once it has been mended, since it then only just
 * holds. After so many of the scheduler's steps, one clean round of runs is enough. More of either is surer, dearer and
 * slower. */
#define STW_ENOUGH_RUNS 100
#define STW_ENOUGH_RUNS_IF_MENDED 400
#define STW_REPAIR_STEPS 40000000

/* A plan that has a margin, and adds no node for its moves, needs clean runs of only so many steps. Fewer lets more
 * plans through that fail one run in ten. */
#define STW_STEPS_IF_PADDED 8000000

/* After so many steps or so many rounds, mending ends too, and the plan says how often it failed. The largest clusters
 * take those steps in one round, and get a few all the same. */
#define STW_MOST_REPAIR_STEPS 1000000000
#define STW_FEWEST_REPAIR_ROUNDS 6
#define STW_MOST_REPAIR_ROUNDS 600

/* Mending gives up on a run after so many tries that strand no less. Fewer may give up on one that more would mend. It
 * lengthens its stride after the second number of them. */
#define STW_MOST_STALLS 12
#define STW_PATIENT_STALLS 4

/* Once the first share of the steps is spent, a race is decided, and a plan that cannot have enough runs gets a margin.
 * One that adds no node for its moves gets it at the second. Later finds more rare failures, and is slower. */
#define STW_SETTLING_SHARE 0.6
#define STW_EARLY_SETTLING_SHARE 0.4

/* The margin is the first share more of its new nodes or, if it adds none for its moves, the second share of those that
 * go. More hides more of the rare failures, and is dearer. */
#define STW_PADDING_SHARE 0.045
#define STW_KEPT_PADDING_SHARE 0.004

/* The scheduler's steps for all nodes of `drain --each`, which decide how many runs each gets. */
#define STW_LONE_DRAIN_EFFORT 40000000

/* ---- Stages ---- */

/* Three arrangements of the stages race if the steps allow so many runs. Else there is one, which has a
 * single stage unless the new nodes are so many times more than the pods of any class that must be apart,
 * and no pod must join another on its host. */
#define STW_RUNS_FOR_A_RACE 400
#define STW_NODES_PER_POD_APART 10

/* Each of many stages brings this share of the nodes that are still wanted. Less fills each better, and leaves more to
 * the last, which must do for every order of the queue. */
#define STW_STAGE_SHARE 0.45

/* A pod is bulky unless some new node holds so many. More gives more pods the last stage, which they fill badly. The
 * second is for a gang's members: those that spoil a node there leave a whole later gang short. */
#define STW_COPIES_OF_A_SMALL_POD 3
#define STW_COPIES_OF_A_SMALL_MEMBER 2

/* When a mending wants at least so many nodes, those that its pods fill to less than the share count as that share of
 * a node in the first stage. A smaller share buys less, and takes more rounds. */
#define STW_MANY_SPARSE_NODES 20
#define STW_SPARSE_SHARE 0.4

/* Where pods are crowded out of the only hosts that would take them, the nodes like those grow by at least this share,
 * or this share of the leavers stays. Less is cheaper, and takes more rounds. The second stays once mending gives up.
 */
#define STW_ELBOW_ROOM_SHARE 0.02

/* There are at most so many such spare nodes for each other new one. More makes a few more plans clean; but the first
 * node of a stage to be ready may fill however many follow it. */
#define STW_MOST_ELBOW_ROOM 2
#define STW_LAST_RESORT_SHARE 0.5

/* A mending that does not halve a run's harm is followed by one twice as large, up to so many times the first. More
 * takes fewer rounds, and overshoots further. */
#define STW_LONGEST_STRIDE 16

/* In the first so many rounds, idle nodes of the last stage are dropped. More is cheaper, and may go in circles. */
#define STW_ROUNDS_THAT_DROP 16

/* An offering is shunned if another holds its pods for less than this share of the cost. More shuns near ties too. */
#define STW_SHUNNING_RATIO 0.9

/* ---- Waves ---- */

/* The nodes that go are cut into tiers by their largest pods. Each has this share of those left, and at least one in so
 * many of all. Smaller tiers let more nodes go, in more waves. */
#define STW_TIER_SHARE 0.15
#define STW_SMALLEST_TIER_DIVISOR 40

/* From the time for a margin on, so many mendings keep or add more nodes than their run asks for: as many again, and
 * twice that the next time. More takes fewer rounds, and is dearer. */
#define STW_MOST_BOLD_MENDINGS 4

/* This share of the nodes that stranded pods would need is added at a time. More overshoots; less takes more rounds. */
#define STW_WAVE_MENDING_SHARE 0.6

/* ---- Releases and outages ---- */

/* A release or an outage is played so many times or, where the scheduler's steps for all of them run out first, fewer.
 * More finds rarer orders that fail, and is slower. */
#define STW_MOST_PLAYS 200
#define STW_FEWEST_RELEASE_PLAYS 3
#define STW_PLAY_STEPS 20000000
