#include "provider/controller/visit.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "provider/base/log.h"
#include "provider/controller/controller.h"
#include "provider/controller/group.h"

namespace frugal::controller {

using lifecycle::Outcome;

Visit::Visit(TrackedObject& entry, json::object object, bool prefetching)
    : entry_(entry),
      services_(entry.controller.services()),
      prefetching_(prefetching),
      began_(Now()),
      object_(std::move(object)),
      config_(controller().ConfigOf(object_.view())),
      secrets_(services_.secret_topics, entry),
      poll_interval_(services_.PollInterval("", services_.options.poll)) {}

absl::Status Visit::Connect() {
  ASSIGN_OR_RETURN(Connection connection, config_->Connect(object_.deleting()));
  poll_interval_ = services_.PollInterval(object_.annotation(lifecycle::kPollInterval),
                                          connection.poll_interval);
  if (!object_.deleting() && !prefetching_)
    config_->group().usages().Ensure(entry_, object_.view());
  if (reader_ && connection.observer == connection_.observer &&
      poll_interval_ == entry_.subscription.interval()) {
    return absl::OkStatus();
  }
  reader_.reset();
  connection_ = std::move(connection);
  reader_.emplace(connection_.observer, entry_.subscription, poll_interval_);
  if (prefetching_) reader_->Prefetch();
  redactor_ = connection_.session->channel().redactor();
  return absl::OkStatus();
}

absl::StatusOr<std::string> Visit::ReadSecret(std::string_view name, std::string_view key) {
  ASSIGN_OR_RETURN(
      std::string value,
      services_.ReadSecretKey(secrets_, kube::MakeKey(kube::NamespaceOf(entry_.key()), name), key));
  redactor_.Add(value);
  return value;
}

absl::Status Visit::CheckCurrent() {
  RETURN_IF_ERROR(controller().group().CheckFollowing());
  if (&config_->group() != &controller().group())
    RETURN_IF_ERROR(config_->group().CheckFollowing());
  if (std::exchange(just_saved_, false)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const json::object live,
                   services_.client.Get(controller().resource(), entry_.key()));
  const auto uid = [](JsonView object) { return object["metadata"]["uid"].text(); };
  if (Fingerprint(live) == Fingerprint(object_.stored()) && uid(live) == uid(object_.stored())) {
    return absl::OkStatus();
  }
  return absl::AbortedError("the object has changed");
}

absl::StatusOr<json::object> Visit::Patch(const json::object& patch) {
  ASSIGN_OR_RETURN(json::object reply, controller().Patch(entry_.key(), patch));
  just_saved_ = true;
  return reply;
}

sdk::Written Visit::Audited(const lifecycle::Write& write, absl::FunctionRef<sdk::Written()> send) {
  const RequestNotes notes;
  sdk::Written written = send();
  const absl::Status& status = written.status = redactor_.Error(written.status);
  const std::string made = written.identity ? written.identity->external_name : "";
  const kube::Resource& resource = controller().resource();
  const std::string name(made.empty() ? object_.annotation(lifecycle::kExternalName) : made);
  json::value record = {{"audit", true},
                        {"apiVersion", resource.ApiVersion()},
                        {"kind", resource.kind},
                        {"namespace", kube::NamespaceOf(entry_.key())},
                        {"name", kube::NameOf(entry_.key())},
                        {"generation", object_.metadata()["generation"].Copy()},
                        {"externalName", name},
                        {"operation", VerbOf(write.operation)},
                        {"cause", write.cause},
                        {"changes", DescribeChanges(write.differences)},
                        {"config", config_->lane()},
                        {"principal", reader_ ? connection_.session->channel().Principal() : ""},
                        {"requests", notes.requests()}};
  redactor_.Strings(record.at("changes"));
  if (!status.ok()) record.get_object()["error"] = status.message();
  LogInfo(status.ok() ? "Wrote to the external API" : "Cannot write to the external API",
          record.get_object());

  if (ChangeLog* const log = services_.options.change_log) {
    ChangeLogEntry entry{.time = Now(),
                         .operation = write.operation,
                         .external_name = name,
                         .snapshot = object_.view().object(),
                         .error = std::string(status.message()),
                         .details = {{"namespace", std::string(kube::NamespaceOf(entry_.key()))}}};
    if (write.operation == lifecycle::Operation::kUpdate) {
      entry.details["fields"] = schema::JoinPaths(write.differences);
    }
    log->Record(std::move(entry));
  }
  return written;
}

void Visit::Emit(const lifecycle::Event& event) {
  services_.events.Record(
      {.resource = &controller().resource(),
       .key = entry_.key(),
       .uid = object_.metadata()["uid"].id(),
       .warning = event.warning,
       .reason = std::string(event.reason),
       .message = event.message,
       .external_name = std::string(object_.annotation(lifecycle::kExternalName))});
}

absl::Status Visit::WriteStatus(const Outcome& outcome) {
  const absl::Time now = Now();
  kube::Condition synced{.type = "Synced", .status = true, .reason = "ReconcileSuccess"};
  if (outcome.type == Outcome::Type::kProblem) {
    synced = {.type = "Synced", .reason = "ReconcileError", .message = outcome.message};
  } else if (outcome.type == Outcome::Type::kPaused) {
    synced = {.type = "Synced",
              .reason = "ReconcilePaused",
              .message = absl::StrCat("Paused by the annotation ", lifecycle::kPaused,
                                      ", or by an empty spec.managementPolicies")};
  }
  object_.SetCondition(synced, now);
  object_.mutable_status()["observedGeneration"] = object_.metadata()["generation"].Copy();
  const std::optional<json::object> patch = object_.StatusPatch();
  if (!patch) return absl::OkStatus();
  RETURN_IF_ERROR(controller().PatchStatus(entry_.key(), *patch).status());

  const KindMetrics& metrics = controller().metrics();
  const JsonView was_synced = kube::FindCondition(object_.stored(), "Synced");
  const JsonView was_ready = kube::FindCondition(object_.stored(), "Ready");
  const absl::Duration age = now - ParseTimestamp(object_.metadata()["creationTimestamp"].text());
  if (!was_synced) metrics.FirstReconciled(age);
  if (kube::FindCondition(object_.view(), "Ready")["status"].text() == "True" &&
      (!was_ready || was_ready["reason"].text() == "Creating")) {
    metrics.FirstReady(age);
  }
  if (was_synced["message"].text() == synced.message) return absl::OkStatus();
  if (outcome.type == Outcome::Type::kPaused) Emit({false, "ReconciliationPaused", synced.message});
  if (outcome.event == lifecycle::kStoppedRepeating) metrics.LoopStopped();
  if (!outcome.event.empty()) Emit({true, outcome.event, outcome.message});
  return absl::OkStatus();
}

absl::Time Visit::Conclude(Outcome outcome) {
  // An object that reads nothing is polled for nothing.
  if (!reader_) entry_.subscription.Clear();
  int& failures = entry_.memory.failures;
  const lifecycle::Retry retry{Now(), poll_interval_, failures};
  std::optional<Outcome> unsaved;
  if (const std::optional<json::object> patch = object_.ObjectPatch()) {
    if (absl::StatusOr<json::object> reply = Patch(*patch); reply.ok()) {
      object_.Saved(*std::move(reply));
    } else {
      object_ = kube::Draft(object_.stored());
      unsaved = outcome = OutcomeOfKubernetes(reply.status(), retry);
    }
  }
  if (outcome.type != Outcome::Type::kSilent) {
    if (const absl::Status status = WriteStatus(outcome); !status.ok()) {
      unsaved = OutcomeOfKubernetes(status, retry);
      outcome.at = std::min(outcome.at, unsaved->at);
      outcome.failed = true;
    }
  }
  if (outcome.failed) {
    ++failures;
  } else if (outcome.type == Outcome::Type::kSynced) {
    failures = 0;
  }

  const std::string& kind = controller().resource().kind;
  std::string_view result = outcome.at == absl::InfiniteFuture() ? "success" : "requeue_after";
  if (outcome.failed) result = unsaved && !unsaved->event.empty() ? "error" : "requeue";
  if (result == "error") {
    LogError("Cannot write to Kubernetes",
             {{"kind", kind}, {"object", entry_.key()}, {"error", unsaved->message}});
  }
  if (DebugLogsEnabled()) {
    LogDebug("Reconciled", {{"kind", kind},
                            {"object", entry_.key()},
                            {"result", result},
                            {"message", outcome.message}});
  }
  controller().metrics().Reconciled(result, Now() - began_, services_.reconciles.Backlog() - 1);
  return outcome.at;
}

}  // namespace frugal::controller
