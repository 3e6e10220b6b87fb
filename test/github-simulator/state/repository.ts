import { posix } from "node:path";
import type { Account } from "./account.ts";
import { ActionsStore } from "./actions.ts";
import { Collaborators } from "./collaborators.ts";
import { Documents } from "./documents.ts";
import { Entity } from "./entity.ts";
import { Git } from "./git.ts";
import { assign, NameTable, Table } from "./journal.ts";
import { ProtectionRule, type ProtectionSettings } from "./protection.ts";
import {
  DEFAULT_LABELS,
  DeployKey,
  Environment,
  Hook,
  type HookSettings,
  Label,
} from "./repository-parts.ts";
import type { CustomRoles } from "./roles.ts";
import { Rulesets } from "./ruleset.ts";
import type { GitHubEvent } from "./state.ts";

/** The settings that REST listings leave out. */
export const MERGE_DEFAULTS = {
  allow_squash_merge: true,
  allow_merge_commit: true,
  allow_rebase_merge: true,
  allow_auto_merge: false,
  allow_update_branch: false,
  delete_branch_on_merge: false,
  squash_merge_commit_title: "COMMIT_OR_PR_TITLE",
  squash_merge_commit_message: "COMMIT_MESSAGES",
  merge_commit_title: "MERGE_MESSAGE",
  merge_commit_message: "PR_TITLE",
};

export const LISTED_DEFAULTS = {
  description: null as string | null,
  homepage: null as string | null,
  visibility: "public" as "public" | "private" | "internal",
  default_branch: "main",
  has_issues: true,
  has_projects: true,
  has_wiki: true,
  has_downloads: true,
  has_discussions: false,
  is_template: false,
  archived: false,
  allow_forking: true,
  web_commit_signoff_required: false,
};

export type RepositorySettings = typeof LISTED_DEFAULTS & typeof MERGE_DEFAULTS;

export interface Pages {
  build_type: "legacy" | "workflow";
  source: { branch: string; path: string };
  cname: string | null;
  https_enforced: boolean;
}

export class Repository extends Entity {
  readonly typename = "Repository";
  readonly settings: RepositorySettings = { ...LISTED_DEFAULTS, ...MERGE_DEFAULTS };
  /** The features of `security_and_analysis`. */
  readonly security: Record<string, "enabled" | "disabled"> = {
    secret_scanning: "disabled",
    secret_scanning_push_protection: "disabled",
    dependabot_security_updates: "disabled",
  };
  readonly git = new Git(this);
  readonly collaborators = new Collaborators(this);
  readonly actions = new ActionsStore(this.state);
  readonly documents = new Documents(this.state);
  readonly dependabot = new ActionsStore(this.state);
  readonly rulesets = new Rulesets(this);
  readonly protections = new Table<number, ProtectionRule>();
  readonly labels = new NameTable<Label>();
  readonly deployKeys = new Table<number, DeployKey>();
  readonly hooks = new Table<number, Hook>();
  readonly environments = new NameTable<Environment>();
  owner: Account;
  name: string;
  topics: string[] = [];
  vulnerabilityAlerts = false;
  pages: Pages | null = null;
  template: Repository | null = null;
  pushedAt = this.createdAt;
  size = 0;
  isFork = false;
  /** Ends the copying of its template, which overwrites whatever was committed meanwhile. */
  finishCopy = (): void => {};

  constructor(owner: Account, name: string, settings: Partial<RepositorySettings>) {
    super(owner.state);
    this.owner = owner;
    this.name = name;
    assign(this.settings, settings);
    for (const label of DEFAULT_LABELS) this.labels.set(label.name, new Label(this, label));
  }

  get fullName(): string {
    return `${this.owner.login}/${this.name}`;
  }

  get customRoles(): CustomRoles {
    return this.owner.organization?.customRoles;
  }

  /** Changes settings and sends the webhooks that GitHub would: most settings have none. */
  edit(settings: Partial<RepositorySettings>): void {
    const before = { ...this.settings };
    assign(this.settings, settings);
    const changed = (key: string) => Reflect.get(before, key) !== Reflect.get(this.settings, key);
    if (Object.keys(LISTED_DEFAULTS).some(changed)) this.touch();
    if (["description", "homepage", "default_branch"].some(changed)) {
      this.emit("repository", "edited");
    }
    if (changed("archived")) this.emit("repository", before.archived ? "unarchived" : "archived");
    if (changed("visibility")) {
      this.emit("repository", this.settings.visibility === "public" ? "publicized" : "privatized");
    }
  }

  setTopics(topics: string[]): void {
    assign<Repository>(this, { topics: [...new Set(topics.map((topic) => topic.toLowerCase()))] });
    this.emit("repository", "edited");
  }

  rename(name: string): void {
    const from = this.name;
    this.#move(this.owner, name);
    this.emit("repository", "renamed", { extra: { changes: { repository: { name: { from } } } } });
  }

  transfer(owner: Account, name = this.name): void {
    this.#dropGrants();
    this.#move(owner, name);
    this.emit("repository", "transferred");
  }

  delete(): void {
    this.#dropGrants();
    this.owner.repositories.delete(this.name);
    this.state.repositories.delete(this.id);
    this.state.nodes.delete(this.id);
    this.emit("repository", "deleted");
  }

  /** Everyday traffic: moves the fields that change by themselves, and no managed one. */
  push(branch = this.settings.default_branch, files: Record<string, string[]> = {}): void {
    assign<Repository>(this, { pushedAt: this.state.now(), size: this.size + 1 });
    for (const key of this.deployKeys.values()) key.lastUsed = this.state.now();
    for (const hook of this.hooks.values()) hook.deliveries++;
    const after = this.git.branches.get(branch)?.sha;
    const commits = [{ id: after, added: [], modified: [], removed: [], ...files }];
    this.emit("push", undefined, { extra: { ref: `refs/heads/${branch}`, after, commits } });
  }

  /** Null unsets it. */
  setProperty(name: string, value: string | string[] | null): void {
    this.documents.patch("properties", { [name]: value });
    this.emit("custom_property_values", "updated");
  }

  protection(pattern: string): ProtectionRule | undefined {
    return this.protections.values().find((rule) => rule.settings.pattern === pattern);
  }

  /** The rule that applies to a branch. */
  protectionOf(branch: string): ProtectionRule | undefined {
    const matches = ({ settings }: ProtectionRule) => posix.matchesGlob(branch, settings.pattern);
    return this.protection(branch) ?? this.protections.values().find(matches);
  }

  addProtection(pattern: string, settings: Partial<ProtectionSettings> = {}): ProtectionRule {
    const rule = new ProtectionRule(this, { ...settings, pattern });
    this.protections.set(rule.id, rule);
    this.state.nodes.set(rule.id, rule);
    this.emit("branch_protection_rule", "created", { subject: rule });
    return rule;
  }

  addLabel(name: string, color = "ededed", description: string | null = null): Label {
    const label = new Label(this, { name, color, description });
    this.labels.set(name, label);
    this.emit("label", "created", { subject: label });
    return label;
  }

  addDeployKey(title: string, key: string, readOnly = true): DeployKey {
    const deployKey = new DeployKey(this, title, key, readOnly);
    this.deployKeys.set(deployKey.id, deployKey);
    this.emit("deploy_key", "created", { subject: deployKey });
    return deployKey;
  }

  addHook(settings: Partial<HookSettings>): Hook {
    const hook = new Hook(this.state, settings);
    this.hooks.set(hook.id, hook);
    return hook;
  }

  addEnvironment(name: string): Environment {
    const environment = new Environment(this.state, name);
    this.environments.set(name, environment);
    return environment;
  }

  emit(name: string, action?: string, details: Partial<GitHubEvent> = {}): void {
    this.state.emit({ name, action, owner: this.owner, repository: this, ...details });
  }

  #move(owner: Account, name: string): void {
    this.owner.repositories.delete(this.name);
    this.state.redirects.set(this.fullName, this);
    assign<Repository>(this, { owner, name });
    owner.repositories.set(name, this);
    this.state.redirects.delete(this.fullName);
  }

  #dropGrants(): void {
    for (const team of this.owner.organization?.teams.values() ?? []) team.grants.delete(this);
  }
}
