// Defaults under which nothing is lost or leaked.
import assert from "node:assert/strict";
import { eventually } from "../../harness/wait.ts";
import { setValues, value } from "../github-organization/fixtures.ts";

const NO_DELETE = { policies: ["Observe", "Create", "Update", "LateInitialize"] };

export function losses(test) {
  test("readOnly holds a deletion even after the credentials have gone", async (w) => {
    const object = await w.provision("Repository", "api", { name: "api" });
    await w.kube.delete(w.secret);
    await w.reports(object, "Synced=False", /Secret \S+ does not exist/);
    await w.kube.patch(w.config, { spec: { readOnly: true } });
    await w.idle(1000);
    await w.kube.delete(object);
    await w.reports(object, "Synced=False", /spec\.readOnly/);
    assert.ok(w.org.repository("api"));
  });

  test("without Delete, no label and no Pages site is removed", async (w) => {
    const api = w.org.addRepository("api");
    const label = [{ name: "ours", color: "ff0000" }];
    const labels = await w.provision("IssueLabels", "api", { repository: "api", label }, NO_DELETE);
    api.addLabel("theirs");
    await w.reports(labels, "UpToDate=False", /other labels stay/);
    api.labels.get("ours").delete();
    await eventually(() => assert.ok(api.labels.get("ours")));
    assert.ok(api.labels.get("theirs"));

    const pages = [{ buildType: "workflow" }];
    const site = await w.provision(
      "Repository",
      "site",
      { name: "site", visibility: "public", pages },
      NO_DELETE,
    );
    await w.edit(site, { pages: [] });
    await w.reports(site, "UpToDate=False", /the site stays/);
    assert.ok(!w.methods().includes("DELETE"));
  });

  test("removing a Ref empties its field, unless the same value takes its place", async (w) => {
    const parent = await w.provision("Team", "parent", { name: "Parent", privacy: "closed" });
    const manifest = (more) =>
      w.manifest("Team", "child", { name: "Child", privacy: "closed", ...more });
    const apply = async (more) => {
      await w.stage.cluster.kubectl(["apply", "-f", "-"], JSON.stringify(manifest(more)));
      await w.ready(manifest());
      await w.settle();
      return w.org.team("child").parent?.name;
    };
    const byRef = { parentTeamIdRef: { name: "parent" } };
    assert.equal(await apply(byRef), "Parent");
    assert.equal(await apply({}), undefined);
    assert.equal(await apply(byRef), "Parent");
    assert.equal(await apply({ parentTeamId: parent.status.atProvider.id }), "Parent");
    await w.lose(manifest());
  });

  test("what GitHub quotes of a request reaches no status, event or log", async (w) => {
    const [url, secret] = ["https://example.com/hush-path?key=1", "hush-signing"];
    await setValues(w, { url, secret });
    w.org.addRepository("api");
    const message = `Cannot take ${JSON.stringify({ url, secret })} from Bearer ${w.github.token}`;
    w.github.inject({ route: "POST /repos/{owner}/{repo}/hooks", status: 422, body: { message } });
    const configuration = [{ urlSecretRef: value("url"), secretSecretRef: value("secret") }];
    const hook = await w.create("RepositoryWebhook", "hook", {
      repository: "api",
      events: ["push"],
      configuration,
    });
    const reported = await w.reports(hook, "Synced=False", /Cannot take/);
    await w.event(hook, "CannotCreateExternalResource");
    const logs = w.stage.provider.log.filter((line) => line.includes(w.name));
    for (const text of [
      JSON.stringify(reported.status),
      JSON.stringify(await w.events()),
      logs.join(),
    ]) {
      assert.match(text, /Cannot take/);
      assert.ok(!text.includes("hush-") && !text.includes(w.github.token), text);
    }
  });

  test("a Retry-After of a year pauses for an hour, and says until when", async (w) => {
    w.github.inject({ write: true, status: 429, headers: { "retry-after": "31536000" } });
    const team = await w.create("Team", "core", { name: "Core" });
    const { status } = await w.reports(team, "Synced=False", /resume by themselves at \S+Z/);
    const until = Date.parse(status.conditions[0].message.match(/\S+Z/)[0]);
    assert.ok(until <= Date.now() + 3_600_000);
  });

  test("a reset time in 1970 stops nothing for long", async (w) => {
    const team = await w.provision("Team", "core", { name: "Core", description: "ours" });
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1", "retry-after": "1" };
    const fault = w.github.inject({ status: 403, headers, times: 1 });
    await eventually(() => assert.equal(fault.hits, 1));
    w.org.team("core").description = "drift";
    await eventually(() => assert.equal(w.org.team("core").description, "ours"));
    await w.ready(team);
  });
}
