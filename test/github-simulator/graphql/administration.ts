// Teams' review settings, and an enterprise's organisations.
import { PROFILES } from "../profiles.ts";
import type { Team } from "../state/team.ts";
import { type Fields, fail, forbidden, type Resolvers } from "./resolver.ts";
import { findNode } from "./root.ts";

export const ENTERPRISE_ID = "E_kgDOAQ";

const review = (team: Team) => team.documents.get("review") ?? {};

const teamFields: Fields<Team> = {
  reviewRequestDelegationEnabled: (team) => review(team).enabled ?? false,
  reviewRequestDelegationAlgorithm: (team) => review(team).algorithm ?? null,
  reviewRequestDelegationMemberCount: (team) => review(team).teamMemberCount ?? null,
  reviewRequestDelegationNotifyTeam: (team) => review(team).notifyTeam ?? true,
};

const mutations: Fields<undefined> = {
  // What the input leaves out has taken the schema's default.
  updateTeamReviewAssignment: (_, { input: { id, clientMutationId, ...settings } }, context) => {
    const team = findNode<Team>(context, id, "Team");
    team.documents.set("review", settings);
    return { team, clientMutationId };
  },
  createEnterpriseOrganization: (_, { input }, { state, options }) => {
    if (!PROFILES[options.profile].paid) forbidden();
    if (input.enterpriseId !== ENTERPRISE_ID)
      fail("NOT_FOUND", "Could not resolve to an Enterprise.");
    if (state.accounts.has(input.login))
      fail("UNPROCESSABLE", "Organization name is not available");
    const organization = state.addOrganization(input.login);
    for (const login of input.adminLogins) organization.addMember(login, "admin");
    organization.documents.patch("profile", {
      name: input.profileName,
      billing_email: input.billingEmail,
    });
    return { organization };
  },
};

export const administrationResolvers: Resolvers = { Team: teamFields, Mutation: mutations };
