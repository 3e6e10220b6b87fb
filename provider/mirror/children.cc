#include "provider/mirror/children.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "provider/base/status.h"
#include "provider/kube/draft.h"

namespace frugal::mirror {
namespace {

Trace TraceOf(JsonView child) {
  return {.uid = std::string(child["metadata"]["uid"].text()),
          .item = std::string(AnnotationOf(child, kItemAnnotation)),
          .revision = std::string(AnnotationOf(child, kRevisionAnnotation)),
          .health = HealthOf(child),
          .job = IsJob(child),
          .expires = child["spec"]["ttlSecondsAfterFinished"].present(),
          .terminating = child["metadata"]["deletionTimestamp"].present()};
}

}  // namespace

std::string RbacRemedy(const kube::Resource& kind) {
  return absl::StrFormat(
      "bind the ClusterRole provider-frugal-mirror of examples/collection/rbac.yaml, which must "
      "cover %s, to the provider's service account",
      kind.Name());
}

Children::Children(kube::CacheFactory& caches, Clock& clock, std::vector<kube::Resource> kinds)
    : caches_(caches), clock_(clock), kinds_(std::move(kinds)), watched_(kinds_.size()) {}

absl::StatusOr<const kube::Resource*> Children::Allowed(std::string_view api_version,
                                                        std::string_view kind) const {
  std::vector<std::string> names;
  for (const kube::Resource& allowed : kinds_) {
    if (allowed.kind == kind && allowed.ApiVersion() == api_version) return &allowed;
    names.push_back(absl::StrCat(allowed.ApiVersion(), " ", allowed.kind));
  }
  return absl::PermissionDeniedError(absl::StrFormat(
      "a Mirror cannot make a \"%s %s\"; use one of [%s], or add it to the provider's flag "
      "--mirror-kinds",
      api_version, kind, absl::StrJoin(names, ", ")));
}

absl::StatusOr<kube::Cache*> Children::Watch(const kube::Resource& kind) {
  Watched& watched = watched_[&kind - kinds_.data()];
  std::call_once(watched.started, [&] {
    watched.cache = caches_.Watch(
        {.resource = kind,
         .label_selector = std::string(kMirrorLabel),
         .trim =
             [&kind](json::object& child) {
               child["apiVersion"] = kind.ApiVersion();  // A list leaves these two out.
               child["kind"] = kind.kind;
               TrimChild(child);
             },
         .on_change = [this, &kind](const kube::Key& key,
                                    const json::object* child) { Changed(kind, key, child); },
         .on_state = [this](kube::CacheState) { WakeAll(); }});
  });
  const kube::CacheState state = watched.cache->state();
  if (state == kube::CacheState::kSynced) return watched.cache.get();
  if (state == kube::CacheState::kAbsent) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "the cluster does not serve %s; install its CRD, or correct --mirror-kinds", kind.Name()));
  }
  const absl::Status error = watched.cache->error();
  if (absl::IsPermissionDenied(error)) {
    return absl::PermissionDeniedError(
        absl::StrFormat("the provider may not watch %s; %s", kind.Name(), RbacRemedy(kind)));
  }
  RETURN_IF_ERROR(Prefix("cannot watch " + kind.Name(), error));
  return ThrottledUntil(clock_.Now() + absl::Seconds(1), "the children are still being listed");
}

std::shared_ptr<Notes> Children::Register(const std::string& mirror, std::function<void()> wake) {
  const absl::MutexLock lock(mu_);
  OwnedChildren& family = by_mirror_[mirror];
  family.wake = std::move(wake);
  if (family.notes == nullptr) family.notes = std::make_shared<Notes>();
  return family.notes;
}

void Children::Forget(const std::string& mirror) {
  const absl::MutexLock lock(mu_);
  by_mirror_.erase(mirror);
}

Traces Children::Of(const std::string& mirror) const {
  const absl::MutexLock lock(mu_);
  const auto family = by_mirror_.find(mirror);
  return family == by_mirror_.end() ? Traces() : family->second.traces;
}

void Children::DropDeparted(const std::string& mirror,
                            absl::FunctionRef<bool(const ChildKey&, const Trace&)> drop) {
  const absl::MutexLock lock(mu_);
  const auto family = by_mirror_.find(mirror);
  if (family == by_mirror_.end()) return;
  std::erase_if(family->second.traces, [&](const auto& each) {
    return !each.second.present() && drop(each.first, each.second);
  });
}

void Children::Changed(const kube::Resource& kind, const kube::Key& key,
                       const json::object* object) {
  const JsonView view = object != nullptr ? JsonView(*object) : JsonView();
  const std::string_view uid = kube::ControllerUid(view["metadata"]);
  const std::string owner = uid.empty() ? "" : kube::MakeKey(kube::NamespaceOf(key), uid);
  const ChildKey child(&kind, kube::NameOf(key));
  std::array<std::function<void()>, 2> wakes;
  {
    const absl::MutexLock lock(mu_);
    const auto former = owners_.find(ChildKey(&kind, key));
    if (former != owners_.end() && former->second != owner) {
      wakes[0] = Left(former->second, child);
      owners_.erase(former);
    }
    if (!owner.empty()) {
      owners_[ChildKey(&kind, key)] = owner;
      OwnedChildren& family = by_mirror_[owner];
      family.traces[child] = TraceOf(view);
      wakes[1] = family.wake;
    }
  }
  for (const std::function<void()>& wake : wakes) {
    if (wake != nullptr) wake();
  }
}

std::function<void()> Children::Left(const std::string& mirror, const ChildKey& child) {
  const auto found = by_mirror_.find(mirror);
  if (found == by_mirror_.end()) return nullptr;
  OwnedChildren& family = found->second;
  const auto trace = family.traces.find(child);
  if (trace == family.traces.end()) return nullptr;
  if (trace->second.job && family.notes != nullptr) {
    trace->second.gone_at = clock_.Now();
  } else {
    family.traces.erase(trace);
  }
  std::function<void()> wake = family.wake;
  if (family.traces.empty() && family.notes == nullptr) by_mirror_.erase(found);
  return wake;
}

void Children::WakeAll() {
  std::vector<std::function<void()>> wakes;
  {
    const absl::MutexLock lock(mu_);
    for (const auto& [mirror, family] : by_mirror_) {
      if (family.wake != nullptr) wakes.push_back(family.wake);
    }
  }
  for (const std::function<void()>& wake : wakes) wake();
}

}  // namespace frugal::mirror
