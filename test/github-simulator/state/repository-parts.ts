// The small things that a repository holds.

import type { User } from "./account.ts";
import { ActionsStore } from "./actions.ts";
import { Documents } from "./documents.ts";
import { Entity } from "./entity.ts";
import { assign } from "./journal.ts";
import type { Repository } from "./repository.ts";
import type { GitHubState } from "./state.ts";
import type { Team } from "./team.ts";

export interface LabelSettings {
  name: string;
  color: string;
  description: string | null;
}

export const DEFAULT_LABELS: LabelSettings[] = Object.entries({
  bug: "d73a4a",
  documentation: "0075ca",
  duplicate: "cfd3d7",
  enhancement: "a2eeef",
  "good first issue": "7057ff",
  "help wanted": "008672",
  invalid: "e4e669",
  question: "d876e3",
  wontfix: "ffffff",
}).map(([name, color]) => ({ name, color, description: `The stock ${name} label` }));

export class Label extends Entity implements LabelSettings {
  readonly typename = "Label";
  readonly repository: Repository;
  name: string;
  color: string;
  description: string | null;

  constructor(repository: Repository, settings: LabelSettings) {
    super(repository.state);
    this.repository = repository;
    this.name = settings.name;
    this.color = settings.color;
    this.description = settings.description;
  }

  get isDefault(): boolean {
    return DEFAULT_LABELS.some(({ name }) => name === this.name);
  }

  edit(settings: Partial<LabelSettings>): void {
    this.repository.labels.delete(this.name);
    assign<LabelSettings>(this, settings);
    this.repository.labels.set(this.name, this);
    this.repository.emit("label", "edited", { subject: this });
  }

  delete(): void {
    this.repository.labels.delete(this.name);
    this.repository.emit("label", "deleted", { subject: this });
  }
}

export function withoutComment(key: string): string {
  return key.trim().split(/\s+/).slice(0, 2).join(" ");
}

export class DeployKey extends Entity {
  readonly typename = "DeployKey";
  readonly repository: Repository;
  readonly title: string;
  readonly key: string;
  readonly readOnly: boolean;
  lastUsed: number | null = null;

  constructor(repository: Repository, title: string, key: string, readOnly: boolean) {
    super(repository.state);
    this.repository = repository;
    this.title = title;
    this.key = withoutComment(key);
    this.readOnly = readOnly;
  }

  delete(): void {
    this.repository.deployKeys.delete(this.id);
    this.repository.emit("deploy_key", "deleted", { subject: this });
  }
}

export interface HookSettings {
  active: boolean;
  events: string[];
  config: { url?: string; content_type?: string; insecure_ssl?: string | number; secret?: string };
}

/** A repository's hook. It is only data: nothing is ever sent to its URL. */
export class Hook extends Entity implements HookSettings {
  readonly typename = "Hook";
  active = true;
  events = ["push"];
  config: HookSettings["config"] = {};
  deliveries = 0;

  constructor(state: GitHubState, settings: Partial<HookSettings>) {
    super(state);
    assign<HookSettings>(this, settings);
  }
}

export class Environment extends Entity {
  readonly typename = "Environment";
  readonly name: string;
  readonly actions = new ActionsStore(this.state);
  readonly documents = new Documents(this.state);
  waitTimer = 0;
  preventSelfReview = false;
  canAdminsBypass = true;
  reviewers: (User | Team)[] = [];
  branchPolicy: { protected_branches: boolean; custom_branch_policies: boolean } | null = null;

  constructor(state: GitHubState, name: string) {
    super(state);
    this.name = name;
  }
}
