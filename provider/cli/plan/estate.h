// One set of manifests, standing in for a cluster: checked, its references resolved, and each
// resource looked for outside.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "provider/cli/manifests/validator.h"
#include "provider/cli/plan/configs.h"
#include "provider/cli/plan/resource.h"
#include "provider/schema/label_index.h"

namespace frugal::cli {

class Estate {
 public:
  // Objects without a namespace go into `ns`. Secrets and ProviderConfigs go to `configs`.
  Estate(Context& context, Manifests manifests, std::string_view ns, Validator& validator,
         Configs& configs);

  // Looks for every resource. `previous` is what is already applied, surveyed, or null. If
  // `applied`, this is such a set itself, so what it names is its own.
  void Survey(Configs& configs, const Estate* previous, bool applied);

  // Those that were looked for without an error, in the order of their manifests.
  const std::vector<Resource*>& found() const { return found_; }
  // Its Inventories and policies.
  const std::vector<const Manifest*>& sweepers() const { return sweepers_; }
  const std::vector<const Manifest*>& mirrors() const { return mirrors_; }
  // Whether it has an object of this kind and name, even an invalid one.
  bool Has(const Manifest& like) const;
  // False if some file could not be read, so that objects may be missing.
  bool complete() const { return manifests_.errors.empty(); }

  struct Problem {
    const Manifest* manifest = nullptr;
    std::string message;
  };
  const std::vector<Problem>& problems() const { return problems_; }
  // Objects that no controller of ours would act on, or that need a cluster, counted by reason.
  const std::map<std::string, int>& skipped() const { return skipped_; }

 private:
  class References;
  struct Declared {
    const Manifest* manifest = nullptr;
    const sdk::Kind* kind = nullptr;  // Null unless it is to be planned.
    bool creates = false;             // By its policies.
    std::unique_ptr<Resource> resource;
    bool settled = true;
    bool found = false;
  };

  // Learns the kind that a CRD defines, if it is meant for us.
  bool Define(const Manifest& manifest, Validator& validator);
  void Admit(Manifest& manifest, Validator& validator, Configs& configs);
  // Returns false if it must wait for another object.
  bool Resolve(Declared& entry, const Estate* previous);
  const Declared* Find(std::string_view group, std::string_view kind, const kube::Key& key) const;
  void Report(const Manifest& manifest, std::string_view message, int line = 0);

  Context& context_;
  Manifests manifests_;
  absl::node_hash_map<std::string, Declared> entries_;
  std::vector<Declared*> planned_;
  std::vector<Resource*> found_;
  std::vector<const Manifest*> sweepers_;
  std::vector<const Manifest*> mirrors_;
  absl::flat_hash_map<std::string, schema::LabelIndex> labels_;  // By group and kind.
  std::vector<Problem> problems_;
  std::map<std::string, int> skipped_;
};

}  // namespace frugal::cli
