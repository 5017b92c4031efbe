"""The HTML report, used in headless Chromium."""

import html
import json
import re
import shutil
import subprocess
import unittest

from clusters import CHANCY, CROWDED, STAGED
from manifests import WithFiles
from support import EXAMPLES, NOW, SANITIZED, answer, group, node, pod, run, skip, workload

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
HOSTILE = "<!--<script><img src=x onerror=document.title='owned'>&amp;\"'\u2028@script@"
BREAKOUT = "</script><script>document.title='owned'</script>"
EXAMPLE = [EXAMPLES / "cluster.json.gz", "--prices", EXAMPLES / "prices.csv"]
STALLED = ["drain", "-l", "eks.amazonaws.com/nodegroup=memory", "--rules", "kubectl", *EXAMPLE]
LONG = ".eu-west-1.compute.internal"

# Runs after the page's own script, and leaves what `steps` returns on the outermost body.
DRIVER = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const panelText = () => document.getElementById("panel").innerText;
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
const tileOf = (name) => all("#map .tile").find((tile) => tile.title.startsWith(name));
const goneBack = (step) => new Promise((resolve) => (addEventListener("popstate", resolve, {once: true}), step()));
function type(text) {
  document.getElementById("search").focus();
  document.getElementById("search").value = text;
  document.getElementById("search").dispatchEvent(new Event("input"));
}
(async () => { %s })().catch(String).then((seen) => (top.document.body.dataset.seen = JSON.stringify(seen)));
</script>"""


def page_of(*arguments, stdin=b""):
    return run(*arguments, "-o", "html", stdin=stdin, status=None).stdout


def squeezed(text):
    return re.sub(r"\s+", "", text)


class InChromium(WithFiles):
    def use(self, page, steps, *flags, width=1440):
        """The page stands in a frame, since a window cannot be as narrow as a phone."""
        path = self.folder / "report.html"
        inner = html.escape((page + (DRIVER % steps).encode()).decode())
        path.write_text(f'<meta charset="utf-8"><body><iframe width="{width}" height="800" srcdoc="{inner}"></iframe>')
        command = [
            CHROMIUM,
            *OFFLINE,
            *flags,
            f"--user-data-dir={self.folder / 'profile'}",
            "--virtual-time-budget=60000",
        ]
        dom = subprocess.run(
            [*command, "--dump-dom", path.as_uri()], capture_output=True, check=True, timeout=300
        ).stdout
        return json.loads(html.unescape(re.search(r'<body data-seen="([^"]*)"', dom.decode())[1]))


class BesideTheText(InChromium):
    def compare(self, *arguments, stdin=b""):
        """Every line of the text is on the page, under the same heading. Returns the page's sections by id."""
        steps = """all(".action").forEach((each) => each.remove());
                   return [all("h1")[0].textContent, all("main > :is(header, section)").map((each) =>
                           [each.id, each.querySelector("h1, h2").textContent, each.textContent])];"""
        title, sections = self.use(page_of(*arguments, stdin=stdin), steps)
        text = run(*arguments, stdin=stdin, status=None).stdout.decode()
        self.assertEqual(title, text.splitlines()[0])
        for heading, *lines in map(str.splitlines, text.split("\n\n")):
            (shown,) = (content for _, own, content in sections if own == heading)
            for line in lines:
                if not line.startswith("  ... and"):
                    self.assertIn(squeezed(line), squeezed(shown))
        return {name: content for name, _, content in sections}

    def test_the_verdict_the_blockers_and_the_evictions_of_a_plan(self):
        sections = self.compare("plan", "--consolidate", *EXAMPLE)
        plan = json.loads(run("plan", "--consolidate", "-o", "json", *EXAMPLE).stdout)
        self.assertEqual((len(plan["blockers"]), len(plan["evictions"])), (6, 3))
        for each in plan["blockers"]:
            self.assertRegex(sections["blockers"], f"{each['subject']}.*{re.escape(each['fix'])}")
        for each in plan["evictions"]:
            self.assertIn(each["pod"] + each["at"], sections["evictions"])
        saving = json.loads(run("savings", "-o", "json", *EXAMPLE).stdout)["levers"][1]
        self.assertIn(f"{saving['subject']}7 nodesfix saves ${saving['savingPerHour']:.2f}/h", sections["blockers"])

    def test_the_stalled_nodes_of_a_drain_are_listed_and_marked(self):
        sections = self.compare(*STALLED)
        stalled = json.loads(run(*STALLED, "-o", "json", status=1).stdout)["unremovable"]
        self.assertIn("No: 0 of 3 nodes", sections["verdict"])
        for each in stalled:
            self.assertRegex(sections["kept"], f"{each['node']}[^/]*no place for {each['pod']}: needs a node with")
        marked = self.use(page_of(*STALLED), 'return all("#map .blocked").map((tile) => tile.title.split(":")[0]);')
        self.assertEqual(set(marked), {each["node"] for each in stalled})

    def test_what_was_supposed(self):
        flags = ["--lose", "eks.amazonaws.com/nodegroup=gpu", "--taint", f"ip-10-0-14-198{LONG}:down:NoExecute"]
        self.assertIn(f"What if: {' '.join(flags[2:] + flags[:2])}", self.compare("plan", *flags, *EXAMPLE)["verdict"])

    def test_the_scheduler_and_karpenter(self):
        self.assertIn("the worst strands", self.compare("plan", stdin=CHANCY)["verdict"])
        self.assertIn("Stage 1", self.compare("plan", stdin=STAGED)["stages"])
        self.assertIn("evicts default/low", self.compare("plan", stdin=CROWDED)["preemptions"])
        self.compare("plan", EXAMPLES / "karpenter.yaml", "--now", NOW)

    def test_savings(self):
        self.assertIn("Unblock Deployment shop/checkout", self.compare("savings", *EXAMPLE)["levers"])


class InUse(InChromium):
    def test_hostile_names_are_shown_as_text(self):
        cluster = [group(BREAKOUT), node(HOSTILE, pool=BREAKOUT), node("idle", pool=BREAKOUT)]
        cluster += [pod("bare", HOSTILE, owner=None), pod("stuck", cpu=9, owner=None)]
        for each in cluster[-2:]:
            each["metadata"]["name"] += BREAKOUT + HOSTILE
        page = page_of("plan", "--now", NOW, stdin=cluster)
        steps = """
            all("#map .blocked")[0].click();
            const clicked = panelText();
            type("ONERROR");
            return {found: all("#map .found").length, title: document.title, made: all("img, script").length,
                    parts: [clicked, panelText(), ...all("#blockers, #stuck").map((each) => each.textContent)]};"""
        seen = self.use(page, steps)
        self.assertEqual((seen["title"], seen["made"], seen["found"]), ("1 pod gets no node; remove 1 node", 3, 2))
        for shown in seen["parts"]:
            self.assertIn(BREAKOUT + HOSTILE.split("\u2028")[0], shown)
        self.assertNotRegex(page.decode(), r"https?://|@import|<link")

    def test_each_pod_has_its_true_fate(self):
        steps = 'return ["ip-10-0-23-24", "ip-10-0-2-52"].map((name) => (tileOf(name).click(), panelText()));'
        stalled, tainted = self.use(page_of("plan", *EXAMPLE), steps)
        self.assertIn("data/broker-2\nfits nowhere else", stalled)
        self.assertEqual(tainted.count("is evicted at 2026-12-25T10:53:27Z by the taint"), 3)

    def test_a_drain(self):
        page = page_of("drain", "--node", "n1", "--replace", stdin=[group(), node("n1"), pod("web", "n1")])
        steps = 'return [".added", ".removed"].map((tile) => (all(`#map ${tile}`)[0].click(), panelText()));'
        added, removed = map(squeezed, self.use(page, steps))
        self.assertIn("1podarrivingdefault/web", added)
        self.assertIn("default/webmovestoa-new-1", removed)

    def test_a_large_cluster_is_mapped_searched_and_listed_by_wave(self):
        count = 100 if SANITIZED else 1000
        cluster = workload("shrink", count)
        plan = answer("plan", cluster)
        moves = [(removal, move) for removal in plan["scaleDown"] for move in removal["moves"]]
        removal, move = min(moves, key=lambda each: len(each[1]["pod"]))
        owner = move["pod"].rpartition("-")[0]
        queries = [f" {move['pod']} ", owner, removal["group"].upper(), removal["node"] + " ", "no such thing"]
        steps = f"""
            const results = {json.dumps(queries)}.map((query) => (type(query), panelText()));
            dispatchEvent(new Event("beforeprint"));
            const entriesOf = (wave) => [...wave.children].slice(1).map((each) => each.textContent);
            const waves = all("#removals details[open]").map(entriesOf);
            return [all("#map .tile").length, all("#map .removed").length, results, waves];"""
        tiles, removed, results, waves = self.use(page_of("plan", "--now", NOW, stdin=cluster), steps)
        self.assertEqual((tiles, removed), (2 * count + len(plan["newNodes"]), len(plan["scaleDown"])))
        self.assertEqual(
            squeezed(results[0]).split("Showthe")[0], f"1result{move['pod']}on{removal['node']}movesto{move['to']}"
        )
        self.assertRegex(results[1], rf"^1 result\s+\w+ {owner}\s+\d+ pods")
        self.assertRegex(results[2], rf"^1 result\s+Group {removal['group']}\s+\d+ nodes")
        self.assertRegex(results[3], rf"^1 result\s+{removal['node']}\s+Removed in wave {removal['wave']}")
        self.assertIn("Nothing has such a name", results[4])
        listed = [(wave + 1, name) for wave, names in enumerate(waves) for name in names]
        self.assertEqual(listed, [(each["wave"], each["node"]) for each in plan["scaleDown"]])

    def test_the_keyboard_escape_and_back(self):
        steps = """
            const heading = () => all("#panel h2")[0]?.textContent ?? null, seen = [];
            const [first, second] = all("#map .tile");
            all('#map [tabindex="0"]')[0].focus();
            press("ArrowRight");
            seen.push(document.activeElement === second, all('#map [tabindex="0"]').length);
            document.activeElement.click();
            seen.push(second.title.startsWith(heading()));
            press("Escape");
            seen.push(heading(), document.activeElement === second);
            type("deployment/shop/checkout");
            all("#panel li li button")[0].click();
            seen.push(heading().slice(0, 3));
            await goneBack(() => history.back());
            seen.push(heading(), all("#search")[0].value);
            await goneBack(() => all("#back")[0].click());
            return [...seen, heading()];"""
        expected = [True, 1, True, None, True, "ip-", "1 result", "deployment/shop/checkout", None]
        self.assertEqual(self.use(page_of("plan", *EXAMPLE), steps), expected)

    def test_at_each_width_no_word_is_split_and_the_panel_closes(self):
        steps = """
            const isSplit = (word) => word.offsetHeight > 1.5 * parseFloat(getComputedStyle(word).lineHeight);
            all("#map .tile")[0].click();
            const split = all(".word").filter(isSplit).map((word) => word.textContent)
                .filter((word) => word.length < 43);
            const overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
            all("#close")[0].click();
            const [main, aside] = all("main, aside").map((each) => each.getBoundingClientRect());
            return [split, overflow, aside.width > 0 && aside.left < main.right];"""
        page = page_of("plan", "--consolidate", *EXAMPLE)
        for width in 390, 960, 1440:
            with self.subTest(width):
                self.assertEqual(self.use(page, steps, "--hide-scrollbars", width=width), [[], 0, False])

    def test_full_nodes_stand_out_in_either_scheme_and_keep_their_ink_on_paper(self):
        steps = """
            const channels = (each) => getComputedStyle(each).backgroundColor.match(/\\d+/g);
            const light = (each) => channels(each).reduce((sum, part) => sum + +part, 0);
            const contrast = (name) => Math.abs(light(tileOf(name)) - light(document.body));
            return [light(document.body) < 200, contrast("full") > 2 * contrast("light"),
                    getComputedStyle(tileOf("full")).webkitPrintColorAdjust];"""
        page = page_of("plan", stdin=[node("full"), node("light"), pod("a", "full", cpu=4), pod("b", "light", "100m")])
        self.assertEqual(self.use(page, steps), [False, True, "exact"])
        self.assertEqual(self.use(page, steps, "--force-dark-mode"), [True, True, "exact"])


if __name__ == "__main__":
    if not CHROMIUM:
        skip("Chromium is not installed")
    unittest.main()
