import { NO_CONTENT, notFound, ok, type Reply, refuse } from "../server/reply.ts";
import { User } from "../state/account.ts";
import { type Json, oldestFirst } from "../state/entity.ts";
import { assign } from "../state/journal.ts";
import type { Environment } from "../state/repository-parts.ts";
import { Team } from "../state/team.ts";
import { type Call, R, type Routes } from "./call.ts";
import { listedTeam, simpleUser, WEB } from "./render-accounts.ts";
import { repositoryUrl } from "./render-repository.ts";

export const ENVIRONMENT = `${R}/environments/{environment_name}`;

const UNPROTECTED = {
  wait_timer: 0,
  prevent_self_review: false,
  can_admins_bypass: true,
  reviewers: [],
  deployment_branch_policy: null,
};

export function environmentOf(call: Call): Environment {
  return call.repository().environments.get(call.params.environment_name) ?? notFound();
}

/** A rule that is switched off is left out, and `prevent_self_review` with it. */
function protectionRules({ base }: Call, environment: Environment): Json[] {
  const { waitTimer, reviewers, branchPolicy, preventSelfReview } = environment;
  const rules: Json[] = [];
  if (waitTimer > 0) rules.push({ type: "wait_timer", wait_timer: waitTimer });
  if (reviewers.length > 0) {
    rules.push({
      type: "required_reviewers",
      prevent_self_review: preventSelfReview,
      reviewers: oldestFirst(reviewers).map((it) => ({
        type: it.typename,
        reviewer: it instanceof Team ? listedTeam(base, it) : simpleUser(base, it),
      })),
    });
  }
  if (branchPolicy) rules.push({ type: "branch_policy" });
  return rules.map((rule, index) => {
    const id = environment.id * 10 + index;
    return { id, node_id: `GA_${id}`, ...rule };
  });
}

function render(call: Call, environment: Environment, withAdminBypass = true): Json {
  const repository = call.anyRepository();
  const name = encodeURIComponent(environment.name);
  return {
    id: environment.id,
    node_id: environment.nodeId,
    name: environment.name,
    url: `${repositoryUrl(call.base, repository)}/environments/${name}`,
    html_url: `${WEB}/${repository.fullName}/deployments/${name}`,
    ...environment.timestamps,
    ...(withAdminBypass && { can_admins_bypass: environment.canAdminsBypass }),
    protection_rules: protectionRules(call, environment),
    deployment_branch_policy: environment.branchPolicy,
  };
}

function reviewersFrom({ state }: Call, wanted: Json[]): (User | Team)[] {
  if (wanted.length > 6) refuse(422, "Required reviewers must have at most 6 entries");
  return wanted.map(({ type, id }) => {
    const node = state.nodes.get(id);
    const isReviewer = node instanceof User || node instanceof Team;
    return isReviewer && node.typename === type ? node : refuse(422, `No ${type} has the id ${id}`);
  });
}

function put(call: Call): Reply {
  const repository = call.administeredRepository();
  const body: Json = { ...(call.quirks.environmentPutResets && UNPROTECTED), ...call.body };
  const { wait_timer: waitTimer, deployment_branch_policy: branchPolicy } = body;
  if (waitTimer < 0 || waitTimer > 43_200) refuse(422, "Wait timer must be from 0 to 43200");
  if (branchPolicy && branchPolicy.protected_branches === branchPolicy.custom_branch_policies) {
    refuse(422, '"protected_branches" and "custom_branch_policies" cannot have the same value');
  }
  if (
    !call.profile.paid &&
    repository.settings.visibility !== "public" &&
    ("wait_timer" in call.body || "reviewers" in call.body)
  ) {
    refuse(
      422,
      "Failed to create the environment protection rule. Please ensure the billing plan supports the required protection rule.",
    );
  }
  const reviewers = "reviewers" in body ? reviewersFrom(call, body.reviewers ?? []) : undefined;
  const name = call.params.environment_name;
  repository.environments.get(name)?.touch();
  const environment = repository.environments.get(name) ?? repository.addEnvironment(name);
  assign(environment, {
    waitTimer,
    branchPolicy,
    // A team that cannot read a private repository is dropped without a word.
    reviewers: reviewers?.filter(
      (it) =>
        !(it instanceof Team) ||
        repository.settings.visibility === "public" ||
        it.roleOn(repository),
    ),
    preventSelfReview: body.prevent_self_review,
    canAdminsBypass: body.can_admins_bypass,
  });
  return ok(render(call, environment));
}

export const environmentRoutes: Routes = {
  [`GET ${R}/environments`]: (call) =>
    call.page(
      oldestFirst(call.repository().environments.values()),
      (environment) => render(call, environment, call.quirks.listsAdminBypass),
      { key: "environments" },
    ),

  [`GET ${ENVIRONMENT}`]: (call) => ok(render(call, environmentOf(call))),
  [`PUT ${ENVIRONMENT}`]: put,

  [`DELETE ${ENVIRONMENT}`]: (call) => {
    call.administeredRepository().environments.delete(environmentOf(call).name);
    return NO_CONTENT;
  },
};
