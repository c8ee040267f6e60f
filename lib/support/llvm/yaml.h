#pragma once

#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLTraits.h>

#include <string>
#include <string_view>

#include "support/error.h"

namespace profpipe {

/// Parses each document of `text` with LLVM's YAML traits for `Data`, and visits the result. LLVM's
/// first diagnostic is thrown as an Error.
template <typename Data, typename Visit>
void for_each_document(std::string_view text, const std::string& name, const Visit& visit) {
  std::string complaint;
  const auto keep_first = [](const llvm::SMDiagnostic& diagnostic, void* first) {
    auto& kept = *static_cast<std::string*>(first);
    if (!kept.empty()) return;
    // MemProf's traits report any unknown counter as a "validation event".
    const bool is_misleading = diagnostic.getMessage().contains("validation event");
    kept = concat(":", diagnostic.getLineNo(), ": ",
                  is_misleading ? "unknown key in the mapping that starts here"
                                : printable(diagnostic.getMessage()),
                  ", at ", excerpt(diagnostic.getLineContents().substr(diagnostic.getColumnNo())));
  };
  // LLVM recognizes a final "..." only if a line break follows.
  const std::string terminated = std::string(text) + "\n";
  llvm::yaml::Input yaml(terminated, nullptr, keep_first, &complaint);
  for (bool has_more = true; has_more; has_more = yaml.nextDocument()) {
    Data data;
    const bool is_there = yaml.setCurrentDocument();
    llvm::yaml::EmptyContext context;
    if (is_there) llvm::yaml::yamlize(yaml, data, true, context);
    if (yaml.error() || !complaint.empty())
      throw Error(name, complaint.empty() ? ": malformed YAML" : complaint);
    if (!is_there) break;
    visit(data);
  }
  if (!complaint.empty()) throw Error(name, complaint);
}

}  // namespace profpipe
