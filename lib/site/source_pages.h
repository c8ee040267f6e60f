// The page of each source file, with its remarks, its heat, its marks and the callers of its
// functions.
#pragma once

#include <string>
#include <vector>

#include "site/page.h"
#include "site/remarks/table.h"

namespace profpipe::site {

class SourcePages {
 public:
  /// The catalog must be finished.
  SourcePages(const Catalog& catalog, const Heat& heat, const RemarkTable& remarks);

  /// Returns the text of a file's page. Several threads may call this at once.
  std::string html(int32_t file, const Page::Frame& frame) const;

 private:
  /// A remark about a call of the function that is defined on `line`.
  struct Call {
    uint32_t line;
    uint32_t remark;

    auto operator<=>(const Call&) const = default;
  };

  void write_heat(int32_t file, stream::JsonWriter& json) const;
  void write_callers(int32_t file, Page& page) const;
  void write_call_sites(std::span<const Call> calls, Page& page) const;

  const Catalog& catalog_;
  const Heat& heat_;
  const RemarkTable& remarks_;
  std::vector<std::vector<uint32_t>> remarks_by_file_;
  std::vector<std::vector<Call>> calls_by_file_;
};

}  // namespace profpipe::site
