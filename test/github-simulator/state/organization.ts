import { Account, type User } from "./account.ts";
import { ActionsStore } from "./actions.ts";
import { Documents } from "./documents.ts";
import { oldestFirst } from "./entity.ts";
import { OrganizationInvitation } from "./invitation.ts";
import { NameTable, Table } from "./journal.ts";
import { Hook, type HookSettings } from "./repository-parts.ts";
import { Rulesets } from "./ruleset.ts";
import { slugOf, Team, type TeamSettings } from "./team.ts";

export type OrganizationRole = "member" | "admin";

export class Organization extends Account {
  readonly typename = "Organization";
  readonly members = new Table<User, OrganizationRole>();
  /** Pending and expired ones, by id. */
  readonly invitations = new Table<number, OrganizationInvitation>();
  /** By slug. */
  readonly teams = new NameTable<Team>();
  /** Custom repository roles, each with the built-in role that it extends. */
  readonly customRoles = new Map<string, string>();
  readonly actions = new ActionsStore(this.state);
  readonly documents = new Documents(this.state);
  readonly dependabot = new ActionsStore(this.state);
  readonly hooks = new Table<number, Hook>();
  readonly rulesets = new Rulesets(this);
  /** When each invitation was sent, cancelled ones included. */
  readonly invitationsSent: number[] = [];
  dailyInvitationLimit = 500;
  /** The role that every member has on every repository. */
  baseRole: "none" | "read" | "write" | "admin" = "read";
  /** The policy under which a repository update may not name `web_commit_signoff_required`. */
  requiresCommitSignoff = false;

  override get organization(): Organization {
    return this;
  }

  addMember(login: string, role: OrganizationRole = "member"): User {
    const member = this.state.addUser(login);
    const isNew = !this.members.has(member);
    this.members.set(member, role);
    if (isNew) this.#emit("member_added", member);
    return member;
  }

  /** Also cancels the user's invitation and takes them out of every team. */
  removeMember(member: User): void {
    const invitation = this.invitationOf(member);
    if (invitation) this.invitations.delete(invitation.id);
    if (!this.members.has(member)) return;
    for (const team of this.teams.values()) team.removeMember(member);
    for (const repository of this.repositories.values()) repository.collaborators.remove(member);
    this.members.delete(member);
    this.#emit("member_removed", member);
  }

  /** `invitee` is a user or an email address. */
  invite(inviter: User, invitee: User | string, role: OrganizationRole = "member") {
    const invitation = new OrganizationInvitation(inviter, invitee, role);
    this.invitations.set(invitation.id, invitation);
    this.invitationsSent.push(this.state.now());
    this.state.emit({
      name: "organization",
      action: "member_invited",
      owner: this,
      subject: invitation,
    });
    return invitation;
  }

  pendingInvitations(): OrganizationInvitation[] {
    return oldestFirst(this.invitations.values()).filter((invitation) => !invitation.expired);
  }

  /** The user's pending invitation. */
  invitationOf(user: User): OrganizationInvitation | undefined {
    return this.invitations.values().find(({ invitee, expired }) => invitee === user && !expired);
  }

  acceptInvitation(user: User): void {
    const invitation = this.invitationOf(user);
    if (!invitation) throw new Error(`${user.login} has no pending invitation to ${this.login}`);
    this.invitations.delete(invitation.id);
    this.addMember(user.login, invitation.role);
    for (const [team, role] of invitation.teams) team.addMember(user, role);
  }

  addHook(settings: Partial<HookSettings>): Hook {
    const hook = new Hook(this.state, settings);
    this.hooks.set(hook.id, hook);
    return hook;
  }

  team(slug: string): Team | undefined {
    return this.teams.get(slug);
  }

  addTeam(name: string, settings: Partial<TeamSettings> = {}): Team {
    if (this.teams.has(slugOf(name))) throw new Error(`The team ${name} already exists`);
    const team = new Team(this, name, settings);
    this.teams.set(team.slug, team);
    this.state.teams.set(team.id, team);
    this.state.nodes.set(team.id, team);
    team.emit("team", "created");
    return team;
  }

  #emit(action: string, member: User): void {
    this.state.emit({ name: "organization", action, owner: this, member });
  }
}
