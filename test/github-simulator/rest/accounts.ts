import { invalid, notFound, ok, refuse } from "../server/reply.ts";
import { Account, type User } from "../state/account.ts";
import { DAY_MS } from "../state/invitation.ts";
import { assign } from "../state/journal.ts";
import type { Organization } from "../state/organization.ts";
import { type Call, O, type Routes } from "./call.ts";
import { fullUser, publicOrganization } from "./render-accounts.ts";

/** The calling user. An installation is not one. */
export function callingUser({ caller }: Call): User {
  return caller.app ? refuse(403, "Resource not accessible by integration") : caller.user;
}

export function checkDailyInvitations(call: Call, sent: number[], limit: number): void {
  const today = sent.filter((at) => at > call.state.now() - DAY_MS);
  if (today.length >= limit)
    invalid("OrganizationInvitation", "data", "Over invitation rate limit", "unprocessable");
}

/** The user's pending invitation, sent now if there is none. */
export function ensureInvited(call: Call, org: Organization, user: User) {
  const pending = org.invitationOf(user);
  if (pending) return pending;
  checkDailyInvitations(call, org.invitationsSent, org.dailyInvitationLimit);
  return org.invite(call.caller.user, user);
}

function organization(call: Call) {
  const org = call.publicOrg();
  const repositories = [...org.repositories.values()];
  const publicCount = repositories.filter(
    ({ settings }) => settings.visibility === "public",
  ).length;
  return ok({
    ...(call.access.seesPrivateData &&
      !call.access.weak && {
        total_private_repos: repositories.length - publicCount,
        default_repository_permission: org.baseRole,
        web_commit_signoff_required: org.requiresCommitSignoff,
        billing_email: null,
        members_can_create_repositories: true,
        members_can_create_public_repositories: true,
        members_can_fork_private_repositories: false,
      }),
    ...publicOrganization(call.base, org),
    public_repos: publicCount,
  });
}

export const accountRoutes: Routes = {
  "GET /user": (call) => ok(fullUser(call.base, callingUser(call))),

  "GET /user/{account_id}": (call) => {
    const account = call.state.nodes.get(Number(call.params.account_id));
    return account instanceof Account ? ok(fullUser(call.base, account)) : notFound();
  },

  "GET /users/{username}": (call) =>
    ok(fullUser(call.base, call.state.accounts.get(call.params.username) ?? notFound())),

  [`GET ${O}`]: organization,
  [`PATCH ${O}`]: (call) => {
    const {
      default_repository_permission: baseRole,
      web_commit_signoff_required: requiresCommitSignoff,
      ...rest
    } = call.body;
    assign(call.org(), { baseRole, requiresCommitSignoff });
    call.org().documents.patch("profile", rest);
    return organization(call);
  },
  [`DELETE ${O}`]: (call) => {
    const org = call.org();
    for (const repository of org.repositories.values()) repository.delete();
    call.state.accounts.delete(org.login);
    call.state.nodes.delete(org.id);
    return { status: 202, body: {} };
  },

  "GET /rate_limit": ({ context }) => {
    if (!context.options.primaryLimit) refuse(404, "Rate limiting is not enabled.");
    const core = context.quota("core");
    const search = { ...core, limit: 30, used: 0, remaining: 30 };
    return ok({ resources: { core, graphql: context.quota("graphql"), search }, rate: core });
  },
};
