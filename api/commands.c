#include "api/commands.h"

#include "api/typos.h"

enum {
    ALWAYS = STW_COMMON_FLAGS | STW_POLICY_FLAGS,
    QUESTION = ALWAYS | STW_OUTPUT_FLAGS | STW_WHAT_IF_FLAGS
};

enum {
    HTML = 1 << STW_HTML,
    SCRIPT = 1 << STW_SCRIPT,
    PROMETHEUS = 1 << STW_PROMETHEUS
};

static const stw_command commands[] = {
    {.name = "plan",
     .summary = "Plan everything: evictions, placements, scale-up, scale-down and repairs",
     .example = "stowage plan cluster.json.gz --prices prices.csv --consolidate",
     .sections = QUESTION | STW_PLACEMENT_FLAGS | STW_PLAN_FLAGS | STW_GATE_FLAGS,
     .answer = stw_plan_command,
     .formats = HTML | SCRIPT | PROMETHEUS},
    {.name = "savings",
     .summary = "What could be saved, lever by lever, with a rehearsed plan behind each figure",
     .example = "stowage savings cluster.json.gz --prices prices.csv",
     .sections = QUESTION | STW_PLACEMENT_FLAGS | STW_SAVINGS_FLAGS | STW_PLAN_FLAGS,
     .answer = stw_savings_command,
     .formats = HTML | PROMETHEUS},
    {.name = "fit",
     .summary = "For each pending pod alone: which nodes take it now, and why the others don't",
     .example = "stowage fit cluster.json.gz -o json",
     .sections = QUESTION | STW_FIT_FLAGS,
     .answer = stw_fit_command},
    {.name = "schedule",
     .summary = "What kube-scheduler would do with the pending pods, with no node added or removed",
     .example = "stowage schedule cluster.json.gz",
     .sections = QUESTION | STW_SEED_FLAGS,
     .answer = stw_schedule_command},
    {.name = "drain",
     .synopsis = "--each | --node NAME... | -l SELECTOR",
     .summary = "Whether nodes can go, together or each alone, and where their pods would land",
     .example = "stowage drain --each cluster.json.gz",
     .sections = QUESTION | STW_PLACEMENT_FLAGS | STW_DRAIN_FLAGS,
     .answer = stw_drain_command,
     .check = stw_check_drain,
     .formats = HTML | SCRIPT},
    {.name = "rollout",
     .synopsis = "--add FILE",
     .summary = "Whether each workload of a release finishes its update, step by step, and why not",
     .example = "stowage rollout --add release.yaml -n shop cluster.json.gz",
     .sections = QUESTION | STW_ROLLOUT_FLAGS | STW_GROWTH_FLAGS,
     .answer = stw_rollout_command,
     .check = stw_check_rollout},
    {.name = "survive",
     .synopsis = "--each zone|node|LABEL | --lose SELECTOR",
     .summary = "Which workloads lose pods for good while nodes are dead",
     .example =
         "stowage survive --lose kubernetes.io/hostname=ip-10-0-88-23.eu-west-1.compute.internal cluster.json.gz",
     .sections = QUESTION | STW_SURVIVE_FLAGS | STW_GROWTH_FLAGS,
     .answer = stw_survive_command,
     .check = stw_check_survive,
     .formats = PROMETHEUS},
    {.name = "capacity",
     .synopsis = "--pod FILE|KIND/NAMESPACE/NAME",
     .summary = "How many more copies of a pod fit, and what stops the next",
     .example = "stowage capacity --pod release.yaml cluster.json.gz",
     .sections = QUESTION | STW_CAPACITY_FLAGS,
     .answer = stw_capacity_command,
     .check = stw_check_capacity},
    {.name = "explain",
     .synopsis = "pod/NAMESPACE/NAME | node/NAME | deployment/NAMESPACE/NAME",
     .summary = "What the plan does with one pod, node or workload, and why",
     .example = "stowage explain pod/sandbox/huge cluster.json.gz",
     .sections = QUESTION | STW_PLACEMENT_FLAGS | STW_PLAN_FLAGS,
     .answer = stw_explain_command,
     .has_subject = true},
    {.name = "verify",
     .synopsis = "--plan FILE",
     .summary = "Whether a plan or a drain is legal on this state, and which steps are not",
     .example = "stowage plan cluster.json.gz -o json | stowage verify --plan - cluster.json.gz",
     .sections = QUESTION | STW_VERIFY_FLAGS | STW_SEED_FLAGS | STW_PLACEMENT_FLAGS | STW_PLAN_FLAGS | STW_GATE_FLAGS |
                 STW_DRAIN_FLAGS,
     .answer = stw_verify_command,
     .check = stw_check_verify},
    {.name = "diff",
     .synopsis = "OLD NEW",
     .summary = "What changed between two plans",
     .example = "stowage plan cluster.json.gz -o json > old.json; stowage diff old.json old.json",
     .sections = QUESTION,
     .answer = stw_diff_command,
     .compares_plans = true},
    {.name = "groups",
     .summary = "Write the node groups, declared or inferred, as YAML to edit and feed back",
     .example = "stowage groups cluster.json.gz --prices prices.csv > groups.yaml",
     .sections = ALWAYS,
     .answer = stw_groups_command},
    {.name = "catalog",
     .summary = "Write InstanceTypes as YAML, from the cluster's nodes and a cloud's own listing",
     .example = "stowage catalog cluster.json.gz --prices prices.csv > types.yaml",
     .sections = QUESTION,
     .answer = stw_catalog_command,
     .reads_machines = true},
    {.name = "pack",
     .summary = "Write the same state as a compact stream, with only what planning reads",
     .example = "stowage pack cluster.json.gz > cluster.stw",
     .sections = ALWAYS,
     .answer = stw_pack_command,
     .is_binary = true},
    {.name = "watch",
     .summary = "Plan anew each time that streams of changes settle",
     .example = "stowage watch -o json cluster.json.gz - < events.json",
     .sections = ALWAYS | STW_OUTPUT_FLAGS | STW_PLACEMENT_FLAGS | STW_PLAN_FLAGS | STW_WATCH_FLAGS,
     .answer = stw_watch_command,
     .formats = PROMETHEUS,
     .watches = true},
};

const stw_commands stw_command_table = {commands, STW_COUNT_OF(commands)};

const stw_command *stw_command_named(stw_arena *scratch, const char *name)
{
    stw_nearest nearest = {.typed = name};

    STW_EACH (command, stw_command_table) {
        if (strcmp(command->name, name) == 0)
            return command;
    }
    STW_EACH (command, stw_command_table)
        stw_consider(scratch, &nearest, command->name);
    if (nearest.word)
        stw_fail("unknown command \"%s\"; did you mean %s?", name, nearest.word);
    stw_fail("unknown command \"%s\"; see stowage --help", name);
}

static void check_format(const stw_command *command, const stw_settings *settings)
{
    static const char *const owners[] = {[STW_HTML] = "plan, drain and savings have -o html",
                                         [STW_SCRIPT] = "plan and drain have -o script",
                                         [STW_PROMETHEUS] = "plan, savings, survive and watch have -o prometheus"};

    if (owners[settings->format] && !(command->formats & 1U << settings->format))
        stw_fail("only %s", owners[settings->format]);
    if (settings->format != STW_SCRIPT)
        return;
    if (settings->policy.each)
        stw_fail("drain --each judges each node alone, so it has no -o script; name the nodes that are to go together");
    if (stw_has_what_ifs(settings))
        stw_fail("-o script acts on the cluster as it is, so it takes no --add, --scale, --lose or --taint, and no "
                 "--requests");
}

void stw_check_usage(const stw_command *command, const stw_settings *settings, const char *subject)
{
    if (command->has_subject && !subject)
        stw_fail("%s needs %s", command->name, command->synopsis);
    if (!command->has_subject && subject)
        stw_fail("%s takes nothing after its name, not \"%s\"", command->name, subject);
    if (settings->price_column && !settings->prices_path)
        stw_fail("--price-column needs --prices");
    if (command->sections & STW_OUTPUT_FLAGS)
        check_format(command, settings);
    if (command->check)
        command->check(settings);
}
