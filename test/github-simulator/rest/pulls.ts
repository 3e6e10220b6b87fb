// Pull requests between the branches of one repository. Their numbers are their IDs.
import { created, invalid, notFound, ok } from "../server/reply.ts";
import { type Json, timestamp } from "../state/entity.ts";
import { type Call, R, type Routes } from "./call.ts";
import { Contract } from "./openapi.ts";
import { simpleUser, WEB } from "./render-accounts.ts";
import { fullRepository } from "./render-repository.ts";

const PULL = `${R}/pulls/{pull_number}`;

function render(call: Call, { head, base, ...pull }: Json, route = `GET ${PULL}`): Json {
  const repository = call.repository();
  const user = simpleUser(call.base, call.caller.user);
  const end = (ref: string) => ({
    ref,
    label: `${repository.owner.login}:${ref}`,
    sha: repository.git.branches.get(ref)?.sha ?? "",
    user,
    repo: fullRepository(call, repository),
  });
  return {
    ...Contract.of(route, call.profile.description)?.blankReply(),
    ...{
      user,
      number: pull.id,
      draft: false,
      html_url: `${WEB}/${repository.fullName}/pull/${pull.id}`,
    },
    ...{ created_at: timestamp(0), updated_at: timestamp(0), head: end(head), base: end(base) },
    ...pull,
  };
}

const found = (call: Call) =>
  call.repository().documents.get(`pulls/${call.params.pull_number}`) ?? notFound();

export const pullRoutes: Routes = {
  [`GET ${R}/pulls`]: (call) => {
    const state = call.query.get("state") ?? "open";
    const pulls = call
      .repository()
      .documents.list("pulls")
      .filter((pull) => [pull.state, "all"].includes(state));
    return call.page(call.query.get("direction") === "asc" ? pulls : pulls.reverse(), (pull) =>
      render(call, pull, `GET ${R}/pulls`),
    );
  },
  [`POST ${R}/pulls`]: (call) => {
    const { git, documents } = call.repository();
    const { head, base } = call.body;
    for (const [field, branch] of Object.entries({ head, base })) {
      if (!git.branches.has(branch)) invalid("PullRequest", field, "is not a branch", "invalid");
    }
    if (git.branches.get(head) === git.branches.get(base))
      invalid("PullRequest", "head", `No commits between ${base} and ${head}`);
    if (
      documents
        .list("pulls")
        .some((it) => it.state === "open" && it.head === head && it.base === base)
    ) {
      invalid("PullRequest", "head", `A pull request already exists for ${head}.`);
    }
    const created_at = timestamp(call.state.now());
    const pull = documents.add("pulls", { state: "open", created_at, ...call.body });
    call.repository().emit("pull_request", "opened");
    return created(render(call, pull));
  },
  [`GET ${PULL}`]: (call) => ok(render(call, found(call))),
  [`PATCH ${PULL}`]: (call) => {
    const pull = call.repository().documents.patch(`pulls/${found(call).id}`, call.body);
    call.repository().emit("pull_request", pull.state === "closed" ? "closed" : "edited");
    return ok(render(call, pull));
  },
};
