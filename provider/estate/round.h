// What the reconcilers of Inventories and policies share.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/base/metrics.h"
#include "provider/controller/reconciler.h"
#include "provider/controller/visit.h"
#include "provider/estate/census.h"
#include "provider/estate/objects.h"
#include "provider/lifecycle/policies.h"

namespace frugal::estate {

// How many findings a status lists.
inline constexpr size_t kMostShown = 100;

// What an object keeps from one round to the next. A round reads everything, so after a long one
// further changes are gathered for a while.
class Vigil : public controller::Listener {
 public:
  explicit Vigil(controller::TrackedObject& entry) : entry_(entry) {}
  ~Vigil() override;

  void Wake() override;
  // Sets one of this object's series, which ends with it.
  void Measure(const Gauges& gauges, std::string_view kind, size_t value);

 private:
  friend class Round;

  controller::TrackedObject& entry_;
  std::atomic<int64_t> rests_until_ = 0;  // In Unix milliseconds.
  observe::Subscription subscription_{[this] { Wake(); }};
  std::set<std::pair<const Gauges*, MetricLabels>> series_;
  // By object and field: the resource version for which it is known whether a user wrote that.
  absl::flat_hash_map<std::string, std::pair<std::string, bool>> authors_;
};

// One visit, with the object admitted and connected.
class Round : protected Objects {
 public:
  Round(controller::Visit& visit, Vigil& vigil);
  ~Round() override;

  lifecycle::Outcome Run();

 protected:
  virtual lifecycle::Outcome Work(const Site& site) = 0;
  // The round ends early, so nothing is known of this moment.
  virtual void Interrupted() {}

  // Why nothing may be written, if `allowed` by the policies is false or the config forbids it.
  std::string_view Restraint(bool allowed, std::string_view otherwise) const;
  // OK if a write may go now.
  absl::Status Clear();
  lifecycle::Outcome Failed(const absl::Status& error, std::string_view event) const;
  // What to report for reads that failed. Silent if they are only being retried.
  lifecycle::Outcome OutcomeOf(const std::vector<Gap>& gaps) const;
  void Show(json::object at_provider);

  void ForEach(std::string_view kind, Visitor visit) override;
  std::optional<Intent> IntentOf(std::string_view kind, const kube::Key& key) override;
  absl::StatusOr<bool> UserWrote(std::string_view kind, JsonView object,
                                 std::string_view field) override;

  controller::Visit& visit_;
  kube::Draft& object_;
  controller::Group& group_;
  const json::object metadata_;
  controller::Topics::Interests interests_;
  lifecycle::Policies policies_;
  std::shared_ptr<const lifecycle::Safeguards> safeguards_;

 private:
  // Returns how the round ends, if it cannot begin.
  std::optional<lifecycle::Outcome> Prepare();

  Vigil& vigil_;
  const absl::Time began_;
};

// Reconciles a kind by rounds of the class `Own`, which keeps an `Own::Memory`.
template <typename Own>
class RoundReconciler : public controller::Reconciler {
 public:
  explicit RoundReconciler(const schema::Schema& schema) : schema_(schema) {}

  const schema::Schema& schema() const override { return schema_; }

  lifecycle::Outcome Reconcile(controller::Visit& visit) override {
    // A round batches its own reads, and there is no resource to let go of.
    if (visit.prefetching() || visit.object().deleting()) return lifecycle::Outcome::Silent();
    std::unique_ptr<controller::Listener>& state = visit.entry().own_state;
    if (state == nullptr) state = std::make_unique<typename Own::Memory>(visit.entry());
    return Own(visit, static_cast<typename Own::Memory&>(*state)).Run();
  }

 private:
  const schema::Schema& schema_;
};

}  // namespace frugal::estate
