#include "provider/mirror/writer.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "provider/base/status.h"
#include "provider/base/text.h"
#include "provider/kube/draft.h"
#include "re2/re2.h"

namespace frugal::mirror {
namespace {

// More writes of the same content than this mean that something else is undoing them.
constexpr int kMostWrites = 10;
constexpr absl::Duration kWriteWindow = absl::Minutes(1);
// One server error may be one child's admission webhook; this many in a round are the server's.
constexpr int kMostOutages = 3;

bool IsImmutable(const absl::Status& error) {
  static constexpr LazyRE2 kImmutable = {"immutable|Forbidden: updates to|may not change"};
  return absl::IsInvalidArgument(error) && RE2::PartialMatch(error.message(), *kImmutable);
}

std::string Explain(const ChildWrite& step, const absl::Status& error) {
  // The API server prints the whole of an immutable value.
  if (step.action == ChildAction::kApply && IsImmutable(error)) {
    static constexpr LazyRE2 kField = {R"(is invalid: \[?([\w.\[\]]+))"};
    std::string field = "a field";
    RE2::PartialMatch(error.message(), *kField, &field);
    return absl::StrCat(field,
                        " is immutable; delete the child, or set onImmutableChange to Replace");
  }
  if (absl::IsPermissionDenied(error) && absl::StrContains(error.message(), " cannot ")) {
    return absl::StrCat("the provider may not write it; ", RbacRemedy(*step.child.first));
  }
  return std::string(error.message());
}

}  // namespace

kube::Key ChildWriter::KeyOf(const ChildWrite& step) const {
  return kube::MakeKey(spec_.metadata["namespace"].text(), step.child.second);
}

absl::Status ChildWriter::Perform(const ChildWrite& step) {
  if (step.follows && last_failed_) return absl::OkStatus();
  Note& note = notes_.by_child[step.child];
  if (note.hash != step.wanted.hash) note = {.hash = step.wanted.hash};
  note.action = step.action;
  absl::Status status = Write(step, note);
  last_failed_ = !status.ok();
  if (status.ok()) {
    note.failure.clear();
    note.failures = 0;
    CountWrite(note);
    return status;
  }
  if (absl::IsCancelled(status) || ThrottleEnd(status)) return status;
  note.failure = Explain(step, status);
  // What is invalid stays so until the item or the template changes, which is tried at once.
  const absl::Duration first = absl::Seconds(absl::IsInvalidArgument(status) ? 60 : 1);
  note.retry_at = clock_.Now() + Backoff(++note.failures, first, 300 * first);
  return IsAmbiguous(status) && ++outages_ == kMostOutages ? status : absl::OkStatus();
}

void ChildWriter::CountWrite(Note& note) const {
  if (clock_.Now() >= note.counted_from + kWriteWindow) {
    note.counted_from = clock_.Now();
    note.writes = 0;
  }
  if (++note.writes < kMostWrites) return;
  note.failure =
      "something keeps changing or deleting it, so it is restored less often; take the field that "
      "is fought over out of the template";
  note.retry_at = note.counted_from + kWriteWindow;
}

absl::Status ChildWriter::Write(const ChildWrite& step, Note& note) {
  if (step.action == ChildAction::kDelete) return Delete(step, note);
  ASSIGN_OR_RETURN(kube::Cache* const cache, children_.Watch(*step.child.first));
  ASSIGN_OR_RETURN(json::object child, step.action == ChildAction::kCreate ? Create(step)
                                       : step.action == ChildAction::kReplace
                                           ? Replace(step, note)
                                           : ApplyOrReplace(step, note));
  note.accepted = step.wanted.FingerprintOf(child);
  cache->Store(std::move(child));
  return absl::OkStatus();
}

// A POST, since an apply would take over an object that the watch cannot see.
absl::StatusOr<json::object> ChildWriter::Create(const ChildWrite& step) {
  const kube::Resource& kind = *step.child.first;
  absl::StatusOr<json::object> made = client_.Create(kind, step.wanted.manifest);
  if (!absl::IsAlreadyExists(made.status())) return made;
  ASSIGN_OR_RETURN(const json::object existing, client_.Get(kind, KeyOf(step)));
  const JsonView metadata = JsonView(existing)["metadata"];
  const bool orphan = kube::ControllerUid(metadata).empty() && metadata["labels"][kMirrorLabel] &&
                      AnnotationOf(existing, kItemAnnotation) ==
                          AnnotationOf(step.wanted.manifest, kItemAnnotation);
  if (!orphan && kube::ControllerUid(metadata) != spec_.metadata["uid"].text()) {
    return absl::AlreadyExistsError(absl::StrCat(
        WithArticle(kind.kind),
        " of that name exists and is not this Mirror's; delete it, or change the template's name"));
  }
  // Someone took its label off, or an earlier Mirror made it for this item and left it behind.
  return Apply(step, metadata["uid"].text(), /*reshapes=*/true);
}

absl::StatusOr<json::object> ChildWriter::Apply(const ChildWrite& step, std::string_view uid,
                                                bool reshapes) {
  const kube::Resource& kind = *step.child.first;
  if (reshapes) {
    ASSIGN_OR_RETURN(const json::object child, client_.Get(kind, KeyOf(step)));
    if (json::value fields = CreatedFieldsAsApplied(child, kind.manager); !fields.is_null()) {
      const json::object metadata = {
          {"uid", uid},
          {"resourceVersion", JsonView(child)["metadata"]["resourceVersion"].text()},
          {"managedFields", std::move(fields)}};
      json::object patch;
      patch["metadata"] = metadata;
      RETURN_IF_ERROR(client_.Patch(kind, KeyOf(step), patch).status());
    }
  }
  // With the UID it can neither make an object nor take over a namesake.
  json::object manifest = step.wanted.manifest;
  Child(manifest, "metadata")["uid"] = uid;
  return client_.Apply(kind, manifest);
}

absl::StatusOr<json::object> ChildWriter::ApplyOrReplace(const ChildWrite& step, Note& note) {
  absl::StatusOr<json::object> applied = Apply(step, step.uid, step.reshapes);
  const bool replace = step.action == ChildAction::kApplyOrReplace && IsImmutable(applied.status());
  return replace ? Replace(step, note) : applied;
}

absl::StatusOr<json::object> ChildWriter::Replace(const ChildWrite& step, Note& note) {
  // The server validates before it checks the name, so this proves that the successor can be made.
  absl::StatusOr<json::object> trial = client_.Create(*step.child.first, step.wanted.manifest);
  if (!absl::IsAlreadyExists(trial.status())) return trial;
  RETURN_IF_ERROR(Delete(step, note));
  return client_.Create(*step.child.first, step.wanted.manifest);
}

absl::Status ChildWriter::Delete(const ChildWrite& step, Note& note) {
  const absl::Status status = client_.Delete(*step.child.first, KeyOf(step), step.uid);
  if (!absl::IsNotFound(status) && !absl::IsAborted(status)) RETURN_IF_ERROR(status);
  note.deleted_uid = step.uid;
  return absl::OkStatus();
}

}  // namespace frugal::mirror
