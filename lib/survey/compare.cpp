#include "survey/compare.h"

#include <llvm/ADT/StringExtras.h>

#include "kinds/kinds.h"

namespace profpipe::survey {
namespace {

/// The finished comparisons of all the kinds that have one.
class Comparisons {
 public:
  Comparisons(const CompareOptions& options, const Warn& warn)
      : settings_{.inputs = {io::input_name(options.before), io::input_name(options.after)},
                  .top = options.top,
                  .warn = warn,
                  .prefix_map = options.prefix_map,
                  .includes_bookkeeping = options.includes_bookkeeping} {
    for (const std::string& path : options.diffs) {
      io::Input input(path);
      settings_.diff.read(input);
    }
    std::vector<std::string> plurals;
    for (const kinds::Kind& kind : kinds::all_kinds()) {
      if (kind.make_comparison == nullptr) continue;
      comparisons_.push_back(kind.make_comparison(settings_));
      plurals.emplace_back(kind.plural);
    }
    read(kind::kOld, options.before, options.threads);
    read(kind::kNew, options.after, options.threads);

    bool has_any = false;
    for (const auto& comparison : comparisons_) has_any |= comparison->finish();
    if (has_any) return;
    const std::string last = plurals.back();
    plurals.pop_back();
    warn(concat("neither side has ", llvm::join(plurals, ", "), " or ", last,
                ", and nothing else is compared"));
  }

  auto begin() const { return comparisons_.begin(); }
  auto end() const { return comparisons_.end(); }

  size_t regressions() const {
    size_t count = 0;
    for (const auto& comparison : comparisons_) count += comparison->regressions();
    return count;
  }

 private:
  void read(kind::Side side, const std::string& path, unsigned threads) {
    io::Input input(path);
    stream::Reader reader(input, threads);
    for (const kinds::Kind& kind : kinds::all_kinds()) {
      if (kind.ignores_repeats) reader.skip_repeats(kind.name);
    }
    reader.for_each([&](const stream::Record& record) {
      for (const auto& comparison : comparisons_) {
        if (comparison->read(side, record)) return;
      }
    });
  }

  kind::CompareSettings settings_;
  std::vector<std::unique_ptr<kind::Comparison>> comparisons_;
};

}  // namespace

void compare(const CompareOptions& options, const Warn& warn) {
  size_t regressions = 0;
  io::despite_closed_pipe([&] {
    if (options.writes_text) {
      io::write_output(options.output, [&] {
        const Comparisons comparisons(options, warn);
        regressions = comparisons.regressions();
        std::string text;
        for (const auto& comparison : comparisons) text += comparison->format();
        return text;
      });
    } else {
      stream::write_stream(options.output, [&](stream::Writer& writer) {
        const Comparisons comparisons(options, warn);
        regressions = comparisons.regressions();
        for (const auto& comparison : comparisons) comparison->write_records(writer);
      });
    }
  });
  if (options.fails_on_regression && regressions > 0)
    throw CheckFailed(counted(regressions, "new missed optimization"));
}

}  // namespace profpipe::survey
