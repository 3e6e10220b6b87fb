import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { example, load } from "../../harness/paths.ts";
import { eventually } from "../../harness/wait.ts";

export function contents(test) {
  for (const [profile, lacked] of [
    ["github.com", "EmuGroupMapping"],
    ["managed-users", "TeamSyncGroupMapping"],
  ])
    test(`the examples turn Ready on ${profile}, and delete cleanly`, {
      simulator: { profile },
    }, async (w) => {
      const { git } = w.org.addRepository("payments");
      git.addBranch("update");
      git.writeFile("go.sum", "new", { branch: "update" });
      w.org.addRepository("workflows", { visibility: "private" });
      w.org.addMember("your_login");
      w.org.addTeam("Billing");
      const folders = [
        example("github-organization"),
        example("github-settings"),
        example("github-enterprise"),
      ];
      const manifests = folders
        .flatMap((folder) => globSync(`${folder}/*.yaml`))
        .flatMap(load)
        .filter(({ kind }) => kind !== lacked);
      const objects = [];
      for (const { kind, metadata, spec, ...rest } of manifests) {
        const { name, annotations } = metadata;
        if (spec) objects.push(await w.create(kind, name, spec.forProvider, { annotations }));
        else await w.kube.create({ ...rest, kind, metadata: { name, namespace: w.name } });
      }

      await Promise.all(objects.map((object) => w.ready(object)));
      await w.settle();
      // One found its user there, and the other is a whole organisation, so they ask.
      for (const object of objects.filter(({ kind }) =>
        ["Membership", "Organization"].includes(kind),
      )) {
        await w.annotate(object, { "frugal.crossplane.io/approve-deletion": object.metadata.uid });
      }
      await Promise.all(objects.map((object) => w.remove(object)));
    });

  test("the default branch is switched, renamed on request, and left on delete", async (w) => {
    const { git, settings } = w.org.addRepository("api");
    git.addBranch("release/1");
    const object = await w.provision("DefaultBranch", "api", { branch: "release/1" });
    assert.equal(settings.default_branch, "release/1");
    await w.edit(object, { branch: "trunk" });
    await w.reports(object, "Synced=False", /no branch "trunk"/);
    await w.edit(object, { rename: true });
    await w.ready(object);
    assert.deepEqual([...git.branches.keys()].sort(), ["main", "trunk"]);

    settings.default_branch = "main";
    await eventually(() => assert.equal(settings.default_branch, "trunk"));
    await w.settle();
    await w.remove(object);
    assert.deepEqual([w.externalWrites(), git.branches.size], [[], 2]);
  });

  const slow = { simulator: { latencyMs: 30 } };
  test("files in one repository take turns, on a branch made for them", slow, async (w) => {
    const { git } = w.org.addRepository("api");
    const place = { repository: "api", branch: "bot/files", autocreateBranch: true };
    const author = { commitAuthor: "Bot", commitEmail: "bot@example.com", commitMessage: "Sync" };
    await Promise.all(
      ["a", "b", "c", "d"].map((file) =>
        w.provision("RepositoryFile", file, { ...place, ...author, file, content: file }),
      ),
    );
    assert.deepEqual(
      w.writes().map(({ status }) => status),
      [201, 201, 201, 201, 201],
    );
    const { message, committer, files } = git.resolve("bot/files");
    assert.deepEqual([message, committer.name, files.size], ["Sync", "Bot", 5]);
  });

  test("a file is overwritten on request, and its obstacles are named", async (w) => {
    const { git } = w.org.addRepository("api");
    git.writeFile("docs/index.md", "");
    const empty = w.org.addRepository("empty", { empty: true });
    const file = { repository: "api", file: "README.md", content: "Ours" };
    await w.provision("RepositoryFile", "over", { ...file, overwriteOnCreate: true });
    await w.provision("RepositoryFile", "first", { ...file, repository: "empty" });
    assert.deepEqual([git.readFile(file.file), empty.git.readFile(file.file)], ["Ours", "Ours"]);
    const lost = await w.create("RepositoryFile", "lost", { ...file, branch: "nope" });
    await w.reports(lost, "Synced=False", /no branch "nope"/);
    const folder = await w.create("RepositoryFile", "folder", { ...file, file: "docs" });
    await w.reports(folder, "Synced=False", /is a directory/);
  });

  test("a file follows its branch's rename, but takes no namesake on another", async (w) => {
    const { git } = w.org.addRepository("api");
    git.addBranch("release");
    git.writeFile("OWNERS", "Theirs", { branch: "release" });
    const file = { repository: "api", file: "OWNERS", content: "Ours" };
    const object = await w.provision("RepositoryFile", "owners", file);
    git.renameBranch("main", "trunk");
    await w.kube.until(object, ({ status }) => status.atProvider?.branch === "trunk");
    await w.edit(object, { branch: "release" });
    await w.reports(object, "Synced=False", /already exists/);
    await w.remove(object);
    assert.equal(git.readFile("OWNERS", "release"), "Theirs");
  });

  test("a label's case is changed in place, and labels span pages", async (w) => {
    const api = w.org.addRepository("api");
    const bug = api.labels.get("bug");
    const many = Array.from({ length: 110 }, (_, index) => api.addLabel(`l${index}`));
    const label = [...many, { name: "Bug", color: bug.color.toUpperCase() }].map(
      ({ name, color }) => ({ name, color }),
    );
    const object = await w.provision("IssueLabels", "api", { repository: "api", label });
    await w.polls();
    assert.deepEqual([api.labels.get("bug").id, bug.name, api.labels.size], [bug.id, "Bug", 111]);
    assert.deepEqual(w.methods(), ["PATCH", ...Array(8).fill("DELETE")]);
    await w.edit(object, { label: [...label, { name: "BUG", color: "000000" }] });
    await w.reports(object, "Synced=False", /listed twice/);
  });

  test("variables span pages of thirty", async (w) => {
    const { variables } = w.org.addRepository("api").actions;
    for (let index = 10; index < 80; index++) variables.put(`V${index}`, "old");
    await Promise.all(
      ["V10", "V45", "V78", "V79"].map((name) =>
        w.provision(
          "ActionsVariable",
          name.toLowerCase(),
          { repository: "api", variableName: name, value: "old" },
          { externalName: `api:${name}` },
        ),
      ),
    );
    await w.staysUntouched();
    variables.put("V79", "drift");
    await eventually(() => assert.equal(variables.get("V79").value, "old"));
  });
}
