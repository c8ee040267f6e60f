#include "match/memprof/repair.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <set>
#include <utility>

#include "match/memprof/frame_map.h"
#include "match/rename/tuning.h"
#include "memprof/records.h"
#include "support/sort_unique.h"
#include "symbols/records.h"

namespace profpipe::match {
namespace {

using memprof::Frame;

void sort_calls(CallTable& table) {
  for (auto& [function, calls] : table) {
    sort_unique(calls, [](const Call& a, const Call& b) {
      return std::pair(site_of(a), a.callee) < std::pair(site_of(b), b.callee);
    });
  }
}

class MemProfRepair : public Repair {
 public:
  explicit MemProfRepair(const RepairContext& context) : context_(context) {}

  bool read(const stream::Record& record) override {
    if (memprof::read_record(record, names_, context_record_)) {
      profile_.add(context_record_, 1);
      return true;
    }
    if (!memprof::read_record(record, names_, call_record_)) return false;
    profile_.add(call_record_);
    return true;
  }

  void finish_reading() override { profile_.finish(context_.warn); }

  void read_symbols(Side side, const stream::Record& record) override {
    if (record.kind() != symbols::kSymbolKind) return;
    const symbols::SymbolRecord symbol(record);
    const std::vector<Call> calls = symbol.calls(names_);
    if (calls.empty()) return;
    std::vector<Call>& known =
        (side == Side::kOld ? old_calls_ : new_calls_)[symbol.intern_name(names_)];
    if (known != calls) llvm::append_range(known, calls);
  }

  void prepare(const Build& /*build*/) override {
    if (new_calls_.empty()) {
      context_.warn(context_.symbols_name(Side::kNew) +
                    " has no columns of calls, so MemProf frames keep theirs; to follow them, make "
                    "the symbols from bitcode or compile_commands.json");
    }
    std::set<std::tuple<Name, CallSite, Name>> seen;
    const auto note = [&](std::span<const Frame> stack, uint64_t bytes) {
      Name callee = Name::kNone;
      for (const Frame& frame : stack) {
        const Name function = name_of(frame.function);
        if (seen.emplace(function, CallSite(frame.offset, frame.column), callee).second)
          profiled_[function].push_back({frame.offset, frame.column, callee});
        bytes_[function] = llvm::SaturatingAdd(bytes_[function], std::exchange(bytes, 0));
        callee = function;
      }
    };
    profile_.for_each_context([&](const memprof::Context& context, uint64_t) {
      note(context.stack, context.counters[memprof::kTotalSize]);
    });
    for (const memprof::Call& call : profile_.sorted_calls()) {
      note(call.stack, 0);
      name_of(call.holder);
      for (const uint64_t callee : call.callees) name_of(callee);
    }
    for (CallTable* table : {&profiled_, &old_calls_, &new_calls_}) sort_calls(*table);
  }

  OldProgram describe(const Build& old_build, const names::Order& order) const override {
    std::vector<Name> names;
    llvm::append_range(names, llvm::make_second_range(by_guid_));
    sort_unique(names, order);
    OldProgram::Builder builder(names, context_.pool);
    for (const auto& [function, calls] : profiled_) {
      builder.mark_out_of_line(function);
      if (old_build.locations(function) != nullptr || context_.has_probes) {
        builder.add_weight(function, bytes_.at(function), old_build);
        continue;
      }
      OldProgram::Builder::Copy copy = builder.add_copy(function, 0, 0, bytes_.at(function));
      copy.supplies_counts = false;
      for (const Call& call : calls) {
        builder.add_location(copy, {call.offset}, 0);
        if (call.callee != Name::kNone) builder.add_call(copy, {call.offset}, call.callee);
      }
    }
    return std::move(builder).finish(old_build, order);
  }

  Outcome rewrite(const MatchState& state) override {
    FrameMap frames(state, profiled_, old_calls_, new_calls_);
    Outcome outcome{.unit = "bytes",
                    .basis = new_calls_.empty() ? ", if no column has changed" : ""};
    memprof::Context moved;
    profile_.for_each_context([&](const memprof::Context& context, uint64_t) {
      moved = context;
      const StackFit fit = move_stack(state, frames, moved.stack);
      repaired_.add(moved, 1);
      const long double bytes = context.counters[memprof::kTotalSize];
      Fit& sum =
          outcome
              .fit[static_cast<size_t>(state.pairs.tier(name_of(context.stack.front().function)))];
      sum.total += bytes;
      sum.before += fit.before ? bytes : 0;
      sum.after += fit.after ? bytes : 0;
      sum.doubtful += fit.after && fit.is_doubtful ? bytes : 0;
    });
    const auto renamed = [&](uint64_t guid) {
      return state.pool.guid(state.pairs.renamed(name_of(guid)));
    };
    for (memprof::Call call : profile_.sorted_calls()) {
      move_stack(state, frames, call.stack);
      call.holder = renamed(call.holder);
      for (uint64_t& callee : call.callees) callee = renamed(callee);
      repaired_.add(call);
    }
    repaired_.finish(context_.warn);
    if (const size_t unnamed = count_unnamed(state);
        unnamed > 0 && context_.options.old_symbols.empty()) {
      outcome.note =
          concat("the build lacks ", counted(unnamed, "function"),
                 " known only by GUID; if they were renamed, --old-symbols supplies their names");
    }
    return outcome;
  }

  void write(stream::Writer& writer) override {
    memprof::write_records(repaired_, context_.pool, writer);
  }

 private:
  struct StackFit {
    bool before = true;
    bool after = true;
    bool is_doubtful = false;
  };

  Name name_of(uint64_t guid) {
    const auto [entry, is_new] = by_guid_.try_emplace(guid);
    if (is_new) entry->second = context_.pool.intern_guid(guid);
    return entry->second;
  }

  size_t count_unnamed(const MatchState& state) const {
    return llvm::count_if(llvm::make_first_range(profiled_), [&](Name function) {
      return !state.pool.has_text(function) && !state.pairs.is_paired(function);
    });
  }

  /// A stack fits if all its frames do, apart from the outermost ones that the build does not have,
  /// such as those of the C library.
  StackFit move_stack(const MatchState& state, FrameMap& frames, memprof::Stack& stack) {
    StackFit fit;
    std::optional<FrameMap::Move> caller;
    for (Frame& frame : llvm::reverse(stack)) {
      const Name from = name_of(frame.function);
      const Build::Function* function = state.build.find(state.pairs.renamed(from));
      if (!caller && (function == nullptr || !function->is_defined) && &frame != stack.data())
        continue;
      const CallSite site{frame.offset, frame.column};
      caller = frames.move(from, site, caller ? &*caller : nullptr);
      fit.before &= frames.fits(from, site);
      fit.after &= caller->fits;
      fit.is_doubtful |=
          state.pairs.confidence(from, caller->function) < kRenameTuning.confidence.sure;
      frame.function = state.pool.guid(caller->function);
      std::tie(frame.offset, frame.column) = caller->site;
      function = state.build.find(caller->function);
      if (!frame.file.empty() && function != nullptr && function->line != 0)
        frame.line = function->line + signed_offset(frame.offset, false);
    }
    return fit;
  }

  const RepairContext& context_;
  names::Interner names_{context_.pool};
  memprof::Context context_record_;
  memprof::Call call_record_;
  memprof::Profile profile_;
  std::unordered_map<uint64_t, Name> by_guid_;
  std::unordered_map<Name, uint64_t> bytes_;  // What each function allocates itself.
  CallTable profiled_;
  CallTable old_calls_;
  CallTable new_calls_;
  memprof::Profile repaired_;
};

}  // namespace

std::unique_ptr<Repair> make_memprof_repair(const RepairContext& context) {
  return std::make_unique<MemProfRepair>(context);
}

}  // namespace profpipe::match
