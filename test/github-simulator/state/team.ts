import type { User } from "./account.ts";
import { Documents } from "./documents.ts";
import { Entity, oldestFirst } from "./entity.ts";
import type { OrganizationInvitation } from "./invitation.ts";
import { assign, Table } from "./journal.ts";
import type { Organization } from "./organization.ts";
import type { Repository } from "./repository.ts";
import { highestRole, roleOf } from "./roles.ts";
import type { GitHubEvent } from "./state.ts";

export type TeamRole = "member" | "maintainer";

export interface TeamSettings {
  description: string | null;
  privacy: "closed" | "secret";
  notificationSetting: "notifications_enabled" | "notifications_disabled";
  parent: Team | null;
  ldapDn: string | null;
}

export function slugOf(name: string): string {
  return name
    .normalize("NFKD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9_]+/g, "-")
    .replace(/^-|-$/g, "");
}

export class Team extends Entity implements TeamSettings {
  readonly typename = "Team";
  readonly org: Organization;
  /** Direct members, with the role that was asked for. */
  readonly members = new Table<User, TeamRole>();
  /** Direct grants. */
  readonly grants = new Table<Repository, string>();
  readonly documents = new Documents(this.state);
  /** It belongs to the enterprise, which only lends it. */
  enterprise = false;
  name: string;
  description: string | null = null;
  privacy: TeamSettings["privacy"] = "closed";
  notificationSetting: TeamSettings["notificationSetting"] = "notifications_enabled";
  parent: Team | null = null;
  ldapDn: string | null = null;
  /** A role on every repository, held through an organisation role. */
  organizationRole: string | null = null;

  constructor(org: Organization, name: string, settings: Partial<TeamSettings>) {
    super(org.state);
    this.org = org;
    this.name = name;
    assign<TeamSettings>(this, settings);
  }

  get slug(): string {
    return slugOf(this.name);
  }

  /** Itself and its ancestors. */
  lineage(): Team[] {
    return [this, ...(this.parent?.lineage() ?? [])];
  }

  children(): Team[] {
    return oldestFirst(this.org.teams.values().filter((team) => team.parent === this));
  }

  descendants(): Team[] {
    return this.children().flatMap((child) => [child, ...child.descendants()]);
  }

  edit(settings: Partial<TeamSettings>): void {
    const announced = (["description", "privacy", "notificationSetting"] as const).some(
      (key) => settings[key] !== undefined && settings[key] !== this[key],
    );
    assign<TeamSettings>(this, settings);
    this.touch();
    if (announced) this.emit("team", "edited");
  }

  rename(name: string): void {
    this.org.teams.delete(this.slug);
    assign<Team>(this, { name });
    this.org.teams.set(this.slug, this);
    this.emit("team", "edited");
  }

  /** Takes its child teams with it. */
  delete(): void {
    for (const child of this.children()) child.delete();
    for (const invitation of this.invitations()) invitation.teams.delete(this);
    this.org.teams.delete(this.slug);
    this.state.teams.delete(this.id);
    this.state.nodes.delete(this.id);
    this.emit("team", "deleted");
  }

  /** Takes a permission ("push") or a role ("write"). */
  grant(repository: Repository, permission: string): void {
    const before = this.grants.get(repository);
    this.grants.set(repository, roleOf(permission));
    if (before === undefined) {
      this.emit("team", "added_to_repository", { repository });
      this.emit("team_add", undefined, { repository });
    } else if (before !== roleOf(permission)) {
      this.emit("team", "edited", { repository });
    }
  }

  revoke(repository: Repository): void {
    if (!this.grants.delete(repository)) return;
    this.emit("team", "removed_from_repository", { repository });
  }

  /** The highest of its own role and those that it inherits. */
  roleOn(repository: Repository): string | undefined {
    const roles = this.lineage().map((team) => team.grants.get(repository));
    return highestRole(roles, this.org.customRoles);
  }

  /** Its own repositories and those that it inherits. */
  repositories(): Repository[] {
    return oldestFirst(new Set(this.lineage().flatMap((team) => [...team.grants.keys()])));
  }

  addMember(member: User, role: TeamRole = "member"): void {
    const isNew = !this.members.has(member);
    this.members.set(member, role);
    if (isNew) this.emit("membership", "added", { member });
  }

  removeMember(member: User): void {
    if (this.members.delete(member)) this.emit("membership", "removed", { member });
  }

  /** The members of its child teams, at any depth. */
  inheritedMembers(): User[] {
    return oldestFirst(new Set(this.descendants().flatMap((team) => [...team.members.keys()])));
  }

  allMembers(): User[] {
    return oldestFirst(new Set([...this.members.keys(), ...this.inheritedMembers()]));
  }

  includes(user: User): boolean {
    return this.members.has(user) || this.children().some((child) => child.includes(user));
  }

  /** The role that reads show: an owner of the organisation is always a maintainer. */
  reportedRole(member: User): TeamRole {
    if (this.org.members.get(member) === "admin") return "maintainer";
    return this.members.get(member) ?? "member";
  }

  invitations(): OrganizationInvitation[] {
    return this.org.pendingInvitations().filter((invitation) => invitation.teams.has(this));
  }

  emit(name: string, action?: string, details: Partial<GitHubEvent> = {}): void {
    this.state.emit({ name, action, owner: this.org, team: this, ...details });
  }
}
